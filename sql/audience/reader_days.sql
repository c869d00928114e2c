-- One row is a person on a day on which they opened any story, with how often they came before and after.
-- days_known: Days since the person's first day in the logs.
-- days_logged: How many of the 28 days before this one the logs cover.
-- days_before: On how many of those days the person read.
-- days_after: On how many of the next 7 days the person read; null until those days are over.
-- @cache
with activity as (
    select r.user_id, (r.opened_at + to_minutes(o.offset_minutes))::date as day, 0 as reads
    from openings as r
    asof join utc_offsets as o on r.opened_at >= o.starts_at
    union all
    select user_id, day, 1 from audience_reads
),

days as (
    select user_id, day, sum(reads)::bigint as reads
    from activity
    group by user_id, day
    having min(reads) = 0  -- a first read with no time of its own is on no day
),

period as (
    select min(day) as first_day, max(day) as last_day from log_days
)

select
    d.user_id,
    d.day,
    d.reads,
    d.day - min(d.day) over (in_order rows unbounded preceding) as days_known,
    least(d.day - p.first_day, 28) as days_logged,
    count(*) over (in_order range interval 28 day preceding) - 1 as days_before,
    case
        when d.day + 7 < p.last_day
            then count(*) over (in_order range between current row and interval 7 day following) - 1
    end as days_after
from days as d
anti join bots on d.user_id = bots.user_id
cross join period as p
window in_order as (partition by d.user_id order by d.day)
