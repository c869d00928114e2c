-- One row is a day of the logs, and the kinds of log that cover it. A kind ends where it has no read for over a week.
-- logs: Such as `histories + impressions`. Counts compare only between days with the same logs.
-- log_change: Such as `histories end`; null on most days. Counts may jump here for that reason alone.
-- @cache
with quarter_hours as (
    select distinct log, make_timestamp(epoch_us(opened_at) // 900000000 * 900000000) as opened_at from openings
),

logged as (
    select distinct q.log, (q.opened_at + to_minutes(o.offset_minutes))::date as day
    from quarter_hours as q
    asof join utc_offsets as o on q.opened_at >= o.starts_at
),

edges as (
    select
        log,
        day,
        coalesce(day - lag(day) over in_order > 8, true) as is_start,
        coalesce(lead(day) over in_order - day > 8, true) as is_end,
        lead(day) over in_order - day as days_to_next
    from logged
    window in_order as (partition by log order by day)
),

covered as (
    select log, day, is_start, is_end, unnest(range(case when is_end then 1 else days_to_next end))::integer as later
    from edges
)

select
    day + later as day,
    string_agg(log, ' + ' order by log) as logs,
    string_agg(log || case when is_start then ' start' else ' end' end, ', ' order by log)
    filter (later = 0 and (is_start or is_end)) as log_change
from covered
group by day + later
