-- One row counts the people of one loyalty, and with the same other columns, who read on a day. Bots are left out.
-- Within a day, readers add up. Summed over days they double-count, as a reader is counted on each day that they came.
-- loyalty: new (their first day); else by the 28 days before: loyal (half of them), regular (over 1 in 7) or casual.
-- extra: Their other columns in the lists of readers. In a published copy, `--keep plan` gives a column `reader_plan`.
-- readers: How many opened any story that day.
-- is_early: Whether the day is in the logs' first week, when old readers still look new or casual.
-- logs: The kinds of log that cover the day. Counts compare only between days with the same logs.
-- log_change: Which kind of log starts or ends on the day, if any. Counts may jump for that reason alone.
with described as (
    select user_id, extra from readers
    where extra is not null
),

counted as (
    select
        d.day,
        case
            when d.days_known = 0 then 'new'
            when 2 * d.days_before >= greatest(d.days_logged, 7) then 'loyal'
            when 7 * d.days_before > greatest(d.days_logged, 7) then 'regular'
            else 'casual'
        end as loyalty,
        r.extra,
        count(*) as readers,
        sum(d.reads)::bigint as reads,
        d.days_logged < 7 as is_early
    from reader_days as d
    left join described as r on d.user_id = r.user_id
    group by all
)

select c.*, l.logs, l.log_change
from counted as c
inner join log_days as l on c.day = l.day
