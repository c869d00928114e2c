-- One row is a story on a day (UTC) on which something happened to it. Bots are left out. Every count adds up.
-- rating_total: The sum of the ratings.
with activity as (
    select
        r.article_id,
        case when (select s.is_temporal from settings as s) then r.read_at::date end as day,
        count(*) as reads
    from first_reads as r
    anti join bots on r.user_id = bots.user_id
    group by all
    union all by name
    select i.article_id, i.shown_at::date as day, count(*) as shown, count(*) filter (i.is_clicked) as clicks
    from impressions as i
    anti join bots on i.user_id = bots.user_id
    where i.is_clicked is not null and i.is_shown is not false
    group by all
    union all by name
    select r.article_id, r.rated_at::date as day, count(*) as ratings, sum(r.rating) as rating_total
    from ratings as r
    anti join bots on r.user_id = bots.user_id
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
