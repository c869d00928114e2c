-- One row is an impression: a list shown to a reader.
-- is_labelled: Whether the log says which stories were clicked.
-- has_time: Whether the log gives the list a time.
-- @cache
select
    group_id,
    user_id,
    case when linked_at is null then user_id else cookie_id end as known_as,
    clock_at as occurred_at,
    history_id,
    part,
    is_held_out,
    list_size,
    device,
    page_article_id,
    is_clicked is not null and is_shown is not false as is_labelled,
    shown_at is not null as has_time
from impressions
where shown_id = group_id
