-- One row is a reader's read of a story, or a stronger signal such as a click-through or a like.
-- event_id: The event. It is negative for a visit in a log of ratings that was left unrated.
-- @optional read_seconds placement cookie_id linked_at extra
select  -- noqa: AM07
    row_id as event_id,
    user_id,
    article_id,
    occurred_at,
    coalesce(occurred_at, timestamp '1970-01-01' + to_minutes(10 * row_id)) as clock_at,
    event_type,
    is_strong,
    read_seconds,
    placement,
    cookie_id,
    linked_at,
    extra
from raw_events
where is_current
union all by name
select
    -row_id as event_id,
    user_id,
    article_id,
    rated_at as occurred_at,
    coalesce(rated_at, timestamp '1970-01-01' + to_minutes(10 * row_id)) as clock_at,
    false as is_strong,
    coalesce(read_seconds, page_ms / 1000) as read_seconds,
    cookie_id,
    linked_at,
    extra
from raw_ratings
where is_current and rating is null
