-- One row is a reader's first rating of a story, which is a list of one.
select
    rating_id as group_id,
    case when linked_at is null then user_id else cookie_id end as user_id,
    null::varchar as page_article_id,
    clock_at as occurred_at,
    clock_at as due_at,
    null::bigint as history_id,
    1 as size
from ratings
where is_first and user_id not in (select b.user_id from stored_bots as b)
