-- One row is a story that a reader first opened, with their list of that time. Bots are left out.
-- A story in one of their undated histories was opened before, and so is left out.
-- until_at: When the next list was made.
-- due_at: When a running site would know of the read.
-- is_reachable: Whether the story was known, and not withdrawn, when the list was made. No list could hold the others.
-- @cache
with dated as (
    select
        coalesce(r.known_as, r.user_id) as user_id,
        r.article_id,
        r.due_at,
        r.read_at - to_microseconds((epoch_us(r.read_at) - epoch_us(s.from_at)) % s.step_us) as made_at,
        made_at + to_microseconds(s.step_us) as until_at
    from stored_first_reads as r
    anti join stored_undated_reads using (user_id, article_id)
    anti join stored_bots using (user_id)
    inner join stored_schedule as s on s.task = 'topn' and r.read_at >= s.from_at and r.read_at < s.until_at
)

select
    (hash(dated.user_id, dated.made_at, dated.until_at) >> 1)::bigint as group_id,
    dated.*,
    a.available_at < dated.made_at and coalesce(a.withdrawn_at > dated.made_at, true) as is_reachable
from dated
inner join stored_story_basics as a on dated.article_id = a.article_id
