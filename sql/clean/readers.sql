-- One row is a reader who appears in the logs or in a list of readers.
-- first_seen_at: Their first appearance; see `clock_at` for data with no times.
-- first_read_at: Their first read. A history with no dates counts from its first impression.
-- history_id: The history supplied with their latest impression.
-- extra: Their other columns in the lists of readers, by name.
-- @optional extra
with appearances as (
    select user_id, min(read_at) as seen_at, seen_at as read_at
    from first_reads
    group by user_id
    union all by name
    select
        user_id,
        min(occurred_at) as seen_at,
        min(occurred_at) filter (history_id in (select h.history_id from histories as h)) as read_at,
        arg_max(history_id, (occurred_at, group_id)) as history_id
    from click_lists
    group by user_id
    union all by name
    select user_id, extra from raw_readers
    where is_current
)

select
    user_id,
    min(seen_at) as first_seen_at,
    min(read_at) as first_read_at,
    max(history_id) as history_id,
    any_value(extra) as extra
from appearances
group by all
