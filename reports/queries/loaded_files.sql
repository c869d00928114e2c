-- What was loaded, by kind.
select
    kind,
    count(*) as files,
    list(distinct parse_filename(path) order by parse_filename(path))[:3] as first_names,
    sum(rows_loaded)::bigint as rows_loaded,
    min(first_at)::date as first_day,
    max(last_at)::date as last_day
from sources
group by kind
order by kind
