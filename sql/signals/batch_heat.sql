-- One row is a story's running count of one kind of fact, as it stood at a minute when the count changed. It is
-- right at the times of the current lists; rows that none of them needs are left out.
-- In heat_T a fact weighs exp(-age / T).
-- kind: As in `crowd_counts`.
-- counter_id: hash(article_id, fold), which is quicker to join on than the two.
-- minute: Minutes since 1970.
-- total: The count with no decay.
-- @cache
-- @tasks click topn
with weighed as (
    select * from batch_counts
),

eras as (
    select kind, article_id, fold, era, sum(columns('^total|_\d+[mhd]$'))
    from weighed
    group by kind, article_id, fold, era
),

carried as (
    select
        later.kind,
        later.article_id,
        later.fold,
        later.era,
        sum(e.total) as total,
        sum(e.heat_15m * exp((e.era - later.era) / 15)) as heat_15m,
        sum(e.heat_1h * exp((e.era - later.era) / 60)) as heat_1h,
        sum(e.heat_3h * exp((e.era - later.era) / 180)) as heat_3h,
        sum(e.heat_6h * exp((e.era - later.era) / 360)) as heat_6h,
        sum(e.heat_12h * exp((e.era - later.era) / 720)) as heat_12h,
        sum(e.heat_3d * exp((e.era - later.era) / 4320)) as heat_3d,
        sum(e.chance_3h * exp((e.era - later.era) / 180)) as chance_3h,
        sum(e.on_page_3h * exp((e.era - later.era) / 180)) as on_page_3h
    from eras as later
    inner join eras as e
        on later.kind = e.kind and later.article_id = e.article_id and later.fold = e.fold and later.era > e.era
    group by all
),

-- Each era opens with a row that holds what the earlier ones carry into it.
opened as (
    select * from weighed
    union all by name
    select * from carried
),

running as (
    select kind, article_id, fold, era, minute, sum(columns('^total|_\d+[mhd]$')) over so_far
    from opened
    window so_far as (
        partition by hash(kind, article_id, fold, era) order by minute nulls first rows unbounded preceding
    )
)

select
    kind,
    article_id,
    fold,
    hash(article_id, fold) as counter_id,
    minute,
    total,
    heat_15m * exp((era - minute) / 15) as heat_15m,
    heat_1h * exp((era - minute) / 60) as heat_1h,
    heat_3h * exp((era - minute) / 180) as heat_3h,
    heat_6h * exp((era - minute) / 360) as heat_6h,
    heat_12h * exp((era - minute) / 720) as heat_12h,
    heat_3d * exp((era - minute) / 4320) as heat_3d,
    chance_3h * exp((era - minute) / 180) as chance_3h,
    on_page_3h * exp((era - minute) / 180) as on_page_3h
from running
where minute is not null
