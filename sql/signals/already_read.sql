-- One row is a story that a list's reader has already opened, or the page of a list with no reader. No list that
-- newsrec makes may hold it.
-- read_at: When they first did; null if only an undated history says so, and for a page.
-- @cache
with listed as (
    select distinct user_id from stored_task_lists
    where user_id is not null
),

opened as (
    select user_id, article_id, read_at from stored_first_reads
    where user_id in (select listed.user_id from listed)
    union all
    select known_as, article_id, read_at from stored_first_reads
    where known_as != user_id and known_as in (select listed.user_id from listed)
    union all
    select user_id, article_id, null from stored_undated_reads
)

select l.group_id, opened.article_id, min(opened.read_at) as read_at
from stored_task_lists as l
inner join opened on l.user_id = opened.user_id
where coalesce(l.occurred_at > opened.read_at, true)
group by all
union all
select group_id, page_article_id, null from stored_task_lists
where user_id is null and page_article_id is not null
