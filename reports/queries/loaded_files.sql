-- What was loaded, by kind.
with named as (
    select *, case when layout = 'demo' then 'the simulator' else parse_filename(path) end as name from sources
)

select
    kind,
    count(*) as files,
    list(distinct name order by name)[:3] as first_names,
    sum(rows_loaded)::bigint as rows_loaded,
    min(first_at)::date as first_day,
    max(last_at)::date as last_day
from named
group by kind
order by kind
