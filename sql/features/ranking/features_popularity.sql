-- How many readers have opened the story, with recent reads weighing more. A read weighs exp(-age / T).
-- reads_15m: First reads, with T = 15 minutes.
-- reads_1h: First reads, with T = 1 hour.
-- reads_3h: First reads, with T = 3 hours.
-- reads_6h: First reads, with T = 6 hours.
-- reads_12h: First reads, with T = 12 hours.
-- reads_3d: First reads, with T = 3 days.
-- reads_total: First reads, ever.
-- quiet_minutes: Minutes since the story was last opened by a new reader.
-- moved_share: How many of its recent reads came within 30 minutes of another story's, smoothed.
-- strong_12h: Stronger signals, with T = 12 hours.
-- strong_share: Stronger signals for each reader, smoothed.
-- @cache
with batch as (
    select example_id, article_id, counted_at from examples
),

moments as (
    select distinct article_id, counted_at from batch
),

read_counters as (
    select * from story_counters
    where kind = 'read'
),

strong_counters as (
    select * from story_counters
    where kind = 'strong'
),

-- Each count goes on decaying from when it last changed until the example. COLUMNS does that for every T.
reads as (
    select
        m.*,
        c.total as reads_total,
        case when c.total > 0 then date_diff('minute', c.counted_at, m.counted_at) end as quiet_minutes,
        (c.on_page_3h.amount + 1) / (c.decayed_3h.amount + 2) as moved_share,
        coalesce(
            columns('^decayed_(.*)')['amount']
            * exp(date_diff('minute', m.counted_at, c.counted_at) / columns('^decayed_(.*)')['minutes']),
            0
        )::float as "reads_\1"
    from moments as m
    asof left join read_counters as c on m.article_id = c.article_id and m.counted_at >= c.counted_at
),

counts as (
    select
        m.*,
        c.total as strong_total,
        coalesce(
            columns('^decayed_(.*)')['amount']
            * exp(date_diff('minute', m.counted_at, c.counted_at) / columns('^decayed_(.*)')['minutes']),
            0
        )::float as "strong_\1"
    from reads as m
    asof left join strong_counters as c on m.article_id = c.article_id and m.counted_at >= c.counted_at
),

counted as (
    select batch.example_id, counts.*
    from batch
    inner join counts using (article_id, counted_at)
)

select
    example_id,
    reads_15m,
    reads_1h,
    reads_3h,
    reads_6h,
    reads_12h,
    reads_3d,
    coalesce(reads_total, 0)::float as reads_total,
    quiet_minutes::float as quiet_minutes,
    coalesce(moved_share, 0.5)::float as moved_share,
    strong_12h,
    coalesce(strong_total / (reads_total + 3), 0)::float as strong_share
from counted
