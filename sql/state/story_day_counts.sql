-- One row sums up a story's `story_counts` of one kind for a day, so that a counter need not go through its minutes.
-- Each decayed column holds the day's `amount` as it weighs at the day's end, and its time scale in `minutes`.
-- counted_at: The end of the day, 00:00 UTC. The facts were known before it.
-- first_at: The `counted_at` of the first of them.
-- last_at: That of the last.
-- total: The count with no decay.
-- @stored by time
with aged as (
    select
        c.*,
        c.counted_at as minute_at,
        date_trunc('day', c.counted_at + interval 1439 minute)::timestamp as day_end,
        date_diff('minute', c.counted_at, day_end) as age,
        scales.*
    from stored_story_counts as c
    cross join stored_decay_scales as scales
)

select
    kind,
    article_id,
    fold,
    day_end as counted_at,
    counts_until,
    min(minute_at) as first_at,
    max(minute_at) as last_at,
    sum(amount) as total,
    struct_pack(
        minutes := min(columns('^decayed_.*')), amount := sum(amount * exp(-age / columns('^decayed_.*')))
    ) as "\0",
    struct_pack(minutes := min(decayed_3h), amount := sum(chance * exp(-age / decayed_3h))) as chance_3h,
    struct_pack(minutes := min(decayed_3h), amount := sum(on_page * exp(-age / decayed_3h))) as on_page_3h
from aged
group by kind, article_id, fold, day_end, counts_until
