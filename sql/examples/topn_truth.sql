-- One row is a story that a reader first opened on a day: what that day's top ten should have held.
-- A story in one of their undated histories was opened before, and so is left out.
-- day_at: 00:00 of the day, when the list is made.
-- due_at: When a running site would know of the read.
-- is_reachable: Whether the story was known, and not withdrawn, at 00:00. Other reads are counted but not scored.
-- @cache
-- @tasks topn
with undated as (
    select user_id, article_id from histories
    where read_at is null
),

dated as (
    select
        coalesce(r.known_as, r.user_id) as user_id,
        r.article_id,
        r.due_at,
        r.read_at::date::timestamp as day_at
    from first_reads as r
    anti join undated using (user_id, article_id)
)

select
    (hash(dated.user_id, dated.day_at) >> 1)::bigint as group_id,
    dated.user_id,
    dated.article_id,
    dated.day_at,
    dated.due_at,
    articles.available_at < dated.day_at and coalesce(articles.withdrawn_at > dated.day_at, true) as is_reachable
from dated
inner join articles on dated.article_id = articles.article_id
