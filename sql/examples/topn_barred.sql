-- One row is a story that a list may not hold, because its reader has already opened it.
-- @tasks topn
with opened as (
    select user_id, article_id, read_at from first_reads
    union all
    select distinct user_id, article_id, timestamp '1900-01-01'
    from histories
    where read_at is null
)

select distinct lists.group_id, opened.article_id
from lists
inner join opened on lists.user_id = opened.user_id and lists.occurred_at > opened.read_at
