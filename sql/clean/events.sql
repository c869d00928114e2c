-- One row is a reader's read of a story, or a stronger signal such as a click-through or a like.
-- event_id: The event.
select
    row_id as event_id,
    user_id,
    article_id,
    occurred_at,
    coalesce(occurred_at, timestamp '1970-01-01' + to_minutes(10 * row_id)) as clock_at,
    event_type,
    is_strong
from raw_events
where is_current
