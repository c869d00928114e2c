-- How many readers have opened the story, with recent reads weighing more. A read weighs exp(-age / T).
-- reads_1h: First reads, with T = 1 hour.
-- reads_3h: First reads, with T = 3 hours.
-- reads_6h: First reads, with T = 6 hours.
-- reads_12h: First reads, with T = 12 hours.
-- reads_3d: First reads, with T = 3 days.
-- reads_total: First reads, ever.
-- quiet_minutes: Minutes since the story was last opened by a new reader.
-- strong_12h: Stronger signals, with T = 12 hours.
-- strong_share: Stronger signals for each reader, smoothed.
-- @cache
-- @tasks click topn
with batch as (
    select example_id, counter_id, minute from example_minutes
),

moments as (
    select distinct counter_id, minute from batch
),

reads as (
    select * from batch_heat
    where kind = 'read'
),

strong as (
    select * from batch_heat
    where kind = 'strong'
),

counts as (
    select
        m.*,
        coalesce(r.heat_1h * exp((r.minute - m.minute) / 60), 0)::float as reads_1h,
        coalesce(r.heat_3h * exp((r.minute - m.minute) / 180), 0)::float as reads_3h,
        coalesce(r.heat_6h * exp((r.minute - m.minute) / 360), 0)::float as reads_6h,
        coalesce(r.heat_12h * exp((r.minute - m.minute) / 720), 0)::float as reads_12h,
        coalesce(r.heat_3d * exp((r.minute - m.minute) / 4320), 0)::float as reads_3d,
        coalesce(r.total, 0)::float as reads_total,
        (m.minute - r.minute)::float as quiet_minutes,
        coalesce(s.heat_12h * exp((s.minute - m.minute) / 720), 0)::float as strong_12h,
        coalesce(s.total / (r.total + 3), 0)::float as strong_share
    from moments as m
    asof left join reads as r on m.counter_id = r.counter_id and m.minute >= r.minute
    asof left join strong as s on m.counter_id = s.counter_id and m.minute >= s.minute
)

select * exclude (counter_id, minute)  -- noqa: AM04, RF02
from batch
inner join counts using (counter_id, minute)
