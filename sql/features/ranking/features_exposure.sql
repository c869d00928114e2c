-- How often the story has been shown, where, and how it did. A fact weighs exp(-age / T).
-- Lift is a smoothed click rate that allows for list length: (clicks + 1) / (clicks by chance + 1), counting only
-- impressions whose outcome is known.
-- shown_15m: Times shown, with T = 15 minutes.
-- shown_1h: Times shown, with T = 1 hour.
-- shown_12h: Times shown, with T = 12 hours.
-- shown_total: Times shown, ever.
-- shown_trend: Times shown in the last minutes, against the last hours.
-- usual_size: The length of the lists that it has been in lately.
-- story_page_share: How much of its recent showing was on other stories' pages.
-- clicks_1h: Clicks, with T = 1 hour.
-- lift_1h: Lift, with T = 1 hour.
-- lift_12h: Lift, with T = 12 hours.
-- lift_total: Lift over the story's whole life.
-- @cache
with batch as (
    -- Facts from impressions are counted every five minutes.
    select example_id, article_id, counted_at - to_minutes(minute(counted_at) % 5) as counted_at from examples
),

moments as (
    select distinct article_id, counted_at from batch
),

shown_counters as (
    select * from story_counters
    where kind = 'shown'
),

click_counters as (
    select * from story_counters
    where kind = 'click'
),

expected_counters as (
    select * from story_counters
    where kind = 'expected'
),

-- Each count goes on decaying from when it last changed until the example. COLUMNS does that for every T.
shown as (
    select
        m.*,
        c.total as shown_total,
        c.decayed_3h.amount / nullif(c.chance_3h.amount, 0) as usual_size,
        c.on_page_3h.amount / nullif(c.decayed_3h.amount, 0) as story_page_share,
        coalesce(
            columns('^decayed_(.*)')['amount']
            * exp(date_diff('minute', m.counted_at, c.counted_at) / columns('^decayed_(.*)')['minutes']),
            0
        )::float as "shown_\1"
    from moments as m
    asof left join shown_counters as c on m.article_id = c.article_id and m.counted_at >= c.counted_at
),

clicked as (
    select
        m.*,
        coalesce(c.total, 0) as clicks_total,
        coalesce(
            columns('^decayed_(.*)')['amount']
            * exp(date_diff('minute', m.counted_at, c.counted_at) / columns('^decayed_(.*)')['minutes']),
            0
        )::float as "clicks_\1"
    from shown as m
    asof left join click_counters as c on m.article_id = c.article_id and m.counted_at >= c.counted_at
),

counts as (
    select
        m.*,
        coalesce(c.total, 0) as expected_total,
        coalesce(
            columns('^decayed_(.*)')['amount']
            * exp(date_diff('minute', m.counted_at, c.counted_at) / columns('^decayed_(.*)')['minutes']),
            0
        )::float as "expected_\1"
    from clicked as m
    asof left join expected_counters as c on m.article_id = c.article_id and m.counted_at >= c.counted_at
),

counted as (
    select batch.example_id, counts.*
    from batch
    inner join counts using (article_id, counted_at)
)

select
    example_id,
    shown_15m,
    shown_1h,
    shown_12h,
    coalesce(shown_total, 0)::float as shown_total,
    case when shown_total > 0 then shown_15m / (shown_3h + 1) end as shown_trend,
    usual_size::float as usual_size,
    story_page_share::float as story_page_share,
    clicks_1h,
    (clicks_1h + 1) / (expected_1h + 1) as lift_1h,
    (clicks_12h + 1) / (expected_12h + 1) as lift_12h,
    ((clicks_total + 1) / (expected_total + 1))::float as lift_total
from counted
