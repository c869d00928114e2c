-- One row is an event that is not a read, such as `subscribe`, `scroll` or `email_sent`.
-- event_id: The event.
-- article_id: The story, if the event was about one.
select
    row_id as event_id,
    user_id,
    article_id,
    occurred_at,
    event_type,
    read_seconds,
    placement,
    cookie_id,
    extra
from raw_events
where not is_read and not is_repeat and not is_stray and user_id is not null
