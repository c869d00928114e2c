-- One row is a story shown in a list, and whether it was clicked.
-- shown_id: The shown story.
-- position: The slot, as it was logged; null if the log has none.
-- @optional is_shown placement cookie_id linked_at extra
select
    row_id as shown_id,
    group_id,
    impression_id,
    user_id,
    article_id,
    shown_at,
    coalesce(shown_at, timestamp '1970-01-01' + to_minutes(10 * group_id)) as clock_at,
    is_clicked,
    clicked_at,
    position,
    list_size,
    device,
    page_article_id,
    history_id,
    part,
    is_held_out,
    is_shown,
    placement,
    cookie_id,
    linked_at,
    extra
from raw_impressions
where is_current
