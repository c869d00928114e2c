-- One row is a row of `crowd_counts` up to the last of the current lists, weighed for `batch_heat`. All that a story
-- had before the first list is added up in one row, at its last minute. So is each day, if all lists are at 00:00.
-- In heat_T a fact weighs exp(minutes into the era / T). Over longer than an era, the weights would overflow.
-- kind: As in `crowd_counts`.
-- era: The minute at which a period of four days began.
-- minute: Minutes since 1970.
-- total: The count with no weight.
-- @tasks click topn
with span as (
    select
        epoch_us(min(occurred_at)) // 60000000 - 5 as first_minute,
        epoch_us(max(occurred_at)) // 60000000 as last_minute,
        case when bool_and(occurred_at = occurred_at::date) then 1440 else 1 end as step
    from lists
),

openings as (
    select c.kind, c.article_id, c.fold, max(c.minute) as minute
    from crowd_counts as c
    where c.minute <= (select span.first_minute from span)
    group by all
),

placed as (
    select
        c.* exclude (minute),
        greatest(c.minute, o.minute) as minute,
        (greatest(c.minute, o.minute) - 1) // (select span.step from span) as tick,
        (greatest(c.minute, o.minute) - 1) // 5760 * 5760 as era,
        c.minute - era as into_era
    from crowd_counts as c
    left join openings as o on c.kind = o.kind and c.article_id = o.article_id and c.fold = o.fold
    where c.minute <= (select span.last_minute from span)
)

select
    kind,
    article_id,
    fold,
    era,
    max(minute) as minute,
    sum(amount) as total,
    sum(amount * exp(into_era / 15)) as heat_15m,
    sum(amount * exp(into_era / 60)) as heat_1h,
    sum(amount * exp(into_era / 180)) as heat_3h,
    sum(amount * exp(into_era / 360)) as heat_6h,
    sum(amount * exp(into_era / 720)) as heat_12h,
    sum(amount * exp(into_era / 4320)) as heat_3d,
    sum(chance * exp(into_era / 180)) as chance_3h,
    sum(on_page * exp(into_era / 180)) as on_page_3h
from placed
group by kind, article_id, fold, era, tick
