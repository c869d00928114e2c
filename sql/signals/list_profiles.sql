-- One row says whose long history describes a list's reader: the supplied one, else their reads before that day.
-- For a list with no reader, its page stands in as the whole history.
-- profile_id: Lists with the same long history share one.
-- page_article_id: The page, if it stands in.
-- day_at: 00:00 of the list's day; null unless the history is the reader's reads.
-- @cache
with dated as (
    select
        group_id,
        user_id,
        history_id,
        case when user_id is null then page_article_id end as page_article_id,
        case when history_id is null and user_id is not null then occurred_at::date::timestamp end as day_at
    from stored_task_lists
)

select *, coalesce(history_id, -1 - (hash(hash(user_id, day_at), page_article_id) >> 1)::bigint) as profile_id
from dated
