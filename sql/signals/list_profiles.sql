-- One row says whose long history describes a list's reader: the supplied one, else their reads before that day.
-- profile_id: Lists with the same long history share one.
-- day_at: 00:00 of the list's day; null for a supplied history.
-- @cache
with dated as (
    select group_id, user_id, history_id, case when history_id is null then occurred_at::date::timestamp end as day_at
    from stored_task_lists
)

select *, coalesce(history_id, -1 - (hash(user_id, day_at) >> 1)::bigint) as profile_id
from dated
