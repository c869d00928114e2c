-- An average day of the latest 28, for the ten commonest values of a readers' column that five readers a day share.
with days as (
    select *, map_extract_value(extra, $key) as value, count(distinct day) over () as day_count
    from audience_days
    where not is_early and log_change is null and day >= (select max(l.day) - 28 from log_days as l)
)

select
    left(value, 80) as name,
    sum(readers) / any_value(day_count) as daily_readers,
    coalesce(sum(readers) filter (loyalty = 'loyal'), 0) / sum(readers) as loyal_share,
    coalesce(sum(readers) filter (loyalty = 'new'), 0) / sum(readers) as new_share,
    sum(reads) / sum(readers) as reads_each
from days
where value is not null
group by value
having daily_readers >= 5
order by daily_readers desc, name asc
limit 10
