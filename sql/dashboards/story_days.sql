-- One row is a story on a day on which something happened to it. Bots are left out. Every count adds up.
-- rating_total: The sum of the ratings.
-- @cache
with activity as (
    select article_id, day, count(*) as reads from audience_reads
    group by all
    union all by name
    select article_id, day, count(*) as shown, count(*) filter (is_clicked) as clicks from audience_showings
    group by all
    union all by name
    select
        r.article_id,
        (r.rated_at + to_minutes(o.offset_minutes))::date as day,
        count(*) as ratings,
        sum(r.rating) as rating_total
    from ratings as r
    anti join bots on r.user_id = bots.user_id
    asof join utc_offsets as o on r.clock_at >= o.starts_at
    where r.is_first
    group by all
)

select
    article_id,
    day,
    coalesce(sum(reads), 0)::bigint as reads,
    coalesce(sum(shown), 0)::bigint as shown,
    coalesce(sum(clicks), 0)::bigint as clicks,
    coalesce(sum(ratings), 0)::bigint as ratings,
    coalesce(sum(rating_total), 0) as rating_total
from activity
group by article_id, day
