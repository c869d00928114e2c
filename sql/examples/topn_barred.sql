-- One row is a story that a list may not hold, because its reader has already opened it.
-- read_at: When they first did; null if only an undated history says so.
-- @cache
-- @tasks topn
with opened as (
    select user_id, article_id, read_at from first_reads
    union all
    select known_as, article_id, read_at from first_reads
    where known_as != user_id
    union all
    select distinct user_id, article_id, read_at
    from histories
    where read_at is null
)

select lists.group_id, opened.article_id, min(opened.read_at) as read_at
from lists
inner join opened on lists.user_id = opened.user_id
where coalesce(lists.occurred_at > opened.read_at, true)
group by all
