-- One row is a reader, over all time. This sees the future: it is no feature.
-- first_seen_at: The reader's first row in the logs; null if the data has no times.
-- last_seen_at: The reader's last row in the logs; null if the data has no times.
-- active_days: On how many days the reader is in the logs; null if the data has no times.
-- reads: How many different stories the reader has opened.
-- ratings: How many ratings the reader has given, repeats included.
-- top_section: The section that the reader has opened most; of equals, the first in the alphabet.
-- top_class: The class that the reader has opened most; of equals, the first in the alphabet.
-- is_bot: Whether the reader is in `bots`.
with totals as (
    select
        f.user_id,
        min(f.occurred_at) as first_at,
        max(f.occurred_at) as last_at,
        count(distinct date_add(f.occurred_at, to_minutes(o.offset_minutes))::date) as days,
        count(*) filter (f.kind = 'settled') as shown,
        count(*) filter (f.kind = 'click') as clicks,
        count(*) filter (f.kind = 'rating') as ratings,
        avg(f.value) filter (f.kind = 'rating') as mean_rating
    from logged_facts as f
    asof join utc_offsets as o on f.occurred_at >= o.starts_at
    group by all
),

opened as (
    select user_id, count(*) as reads from first_reads
    group by all
),

tastes as (
    select r.user_id, 'section' as kind, a.section as name, count(*) as n
    from first_reads as r
    inner join articles as a on r.article_id = a.article_id
    where a.section is not null
    group by all
    union all
    select r.user_id, 'class', c.class, count(*)
    from first_reads as r
    inner join story_classes as c on r.article_id = c.article_id
    group by all
),

favourites as (
    select
        user_id,
        arg_min(name, (-n, name)) filter (kind = 'section') as top_section,
        arg_min(name, (-n, name)) filter (kind = 'class') as top_class
    from tastes
    group by all
)

select
    t.user_id,
    case when s.is_temporal then t.first_at end as first_seen_at,
    case when s.is_temporal then t.last_at end as last_seen_at,
    case when s.is_temporal then t.days end as active_days,
    coalesce(opened.reads, 0) as reads,
    t.shown,
    t.clicks,
    t.clicks / nullif(t.shown, 0) as click_rate,
    t.ratings,
    t.mean_rating,
    f.top_section,
    f.top_class,
    bots.user_id is not null as is_bot
from totals as t
cross join settings as s
left join opened on t.user_id = opened.user_id
left join favourites as f on t.user_id = f.user_id
left join bots on t.user_id = bots.user_id
