-- One row is a reader's rating of a story. Visits with no answer are in `events`.
-- is_first: Whether this is the reader's first rating of the story. Only those are examples.
-- @optional read_seconds cookie_id linked_at extra
select
    row_id as rating_id,
    user_id,
    article_id,
    rated_at,
    coalesce(rated_at, timestamp '1970-01-01' + to_minutes(10 * row_id)) as clock_at,
    rating,
    row_number() over (partition by user_id, article_id order by rated_at, row_id) = 1 as is_first,
    source,
    relevant,
    novelty,
    readability,
    authority,
    page_ms,
    mouse_ms,
    explicit_feedback,
    implicit_feedback,
    read_seconds,
    cookie_id,
    linked_at,
    extra
from raw_ratings
where is_current and rating is not null
