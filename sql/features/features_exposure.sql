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
-- @tasks click topn
with ticks as (
    select example_id, counter_id, minute - minute % 5 as minute from example_minutes
),

moments as (
    select distinct counter_id, minute from ticks
),

shown as (
    select * from batch_heat
    where kind = 'shown'
),

clicks as (
    select * from batch_heat
    where kind = 'click'
),

expected as (
    select * from batch_heat
    where kind = 'expected'
),

counts as (
    select
        m.*,
        coalesce(s.heat_15m * exp((s.minute - m.minute) / 15), 0)::float as shown_15m,
        coalesce(s.heat_1h * exp((s.minute - m.minute) / 60), 0)::float as shown_1h,
        coalesce(s.heat_12h * exp((s.minute - m.minute) / 720), 0)::float as shown_12h,
        coalesce(s.total, 0)::float as shown_total,
        (shown_15m / (s.heat_3h * exp((s.minute - m.minute) / 180) + 1))::float as shown_trend,
        (s.heat_3h / s.chance_3h)::float as usual_size,
        (s.on_page_3h / s.heat_3h)::float as story_page_share,
        coalesce(c.heat_1h * exp((c.minute - m.minute) / 60), 0)::float as clicks_1h,
        ((clicks_1h + 1) / (coalesce(x.heat_1h * exp((x.minute - m.minute) / 60), 0) + 1))::float as lift_1h,
        (
            (coalesce(c.heat_12h * exp((c.minute - m.minute) / 720), 0) + 1)
            / (coalesce(x.heat_12h * exp((x.minute - m.minute) / 720), 0) + 1)
        )::float as lift_12h,
        ((coalesce(c.total, 0) + 1) / (coalesce(x.total, 0) + 1))::float as lift_total
    from moments as m
    asof left join shown as s on m.counter_id = s.counter_id and m.minute >= s.minute
    asof left join clicks as c on m.counter_id = c.counter_id and m.minute >= c.minute
    asof left join expected as x on m.counter_id = x.counter_id and m.minute >= x.minute
)

select * exclude (counter_id, minute)  -- noqa: AM04, RF02
from ticks
inner join counts using (counter_id, minute)
