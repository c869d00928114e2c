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
    select * from example_minutes
),

heat as (
    select * from batch_heat
    where kind in ('read', 'strong') and article_id in (select batch.article_id from batch)
),

reads as (
    select * from heat
    where kind = 'read'
),

strong as (
    select * from heat
    where kind = 'strong'
)

select
    e.example_id,
    coalesce(r.heat_1h * exp((r.minute - e.minute) / 60), 0)::float as reads_1h,
    coalesce(r.heat_3h * exp((r.minute - e.minute) / 180), 0)::float as reads_3h,
    coalesce(r.heat_6h * exp((r.minute - e.minute) / 360), 0)::float as reads_6h,
    coalesce(r.heat_12h * exp((r.minute - e.minute) / 720), 0)::float as reads_12h,
    coalesce(r.heat_3d * exp((r.minute - e.minute) / 4320), 0)::float as reads_3d,
    coalesce(r.total, 0)::float as reads_total,
    (e.minute - r.minute)::float as quiet_minutes,
    coalesce(s.heat_12h * exp((s.minute - e.minute) / 720), 0)::float as strong_12h,
    coalesce(s.total / (r.total + 3), 0)::float as strong_share
from batch as e
asof left join reads as r on e.article_id = r.article_id and e.fold = r.fold and e.minute >= r.minute
asof left join strong as s on e.article_id = s.article_id and e.fold = s.fold and e.minute >= s.minute
