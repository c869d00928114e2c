-- One row is a story that a reader first opened on a day. Bots are left out.
-- A story in one of their undated histories was opened before, and so is left out.
-- day_at: 00:00 of the day, when the list is made.
-- due_at: When a running site would know of the read.
-- is_reachable: Whether the story was known, and not withdrawn, at 00:00. Other reads are counted but not scored.
with dated as (
    select
        coalesce(r.known_as, r.user_id) as user_id,
        r.article_id,
        r.due_at,
        r.read_at::date::timestamp as day_at
    from stored_first_reads as r
    anti join stored_undated_reads using (user_id, article_id)
    anti join stored_bots using (user_id)
)

select
    (hash(dated.user_id, dated.day_at) >> 1)::bigint as group_id,
    dated.user_id,
    dated.article_id,
    dated.day_at,
    dated.due_at,
    a.available_at < dated.day_at and coalesce(a.withdrawn_at > dated.day_at, true) as is_reachable
from dated
inner join stored_story_basics as a on dated.article_id = a.article_id
