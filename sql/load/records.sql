-- One row is a rating, an event or a list as one file gave it, with what makes it the same in another file:
-- the reader, the time and `subject`. `content` tells whether anything else differs.
create or replace temp view records as
select
    'ratings' as kind,
    row_id as record_id,
    source_id,
    user_id,
    rated_at as occurred_at,
    coalesce(page, article_id) as subject,
    hash(
        rating, source, classes, relevant, novelty, readability, authority, page_ms, mouse_ms,
        explicit_feedback, implicit_feedback
    ) as content
from raw_ratings
union all
select
    'events',
    row_id,
    source_id,
    user_id,
    occurred_at,
    -- A read is a read, whatever an export calls it.
    concat_ws(chr(9), coalesce(page, article_id), case when is_strong then lower(event_type) end),
    0::ubigint
from raw_events
union all
select
    'impressions',
    group_id,
    source_id,
    user_id,
    shown_at,
    concat_ws(chr(9), impression_id, case when shown_at is null then part end),
    bit_xor(hash(position, coalesce(page, article_id), is_clicked, clicked_at))
from raw_impressions
group by group_id, source_id, user_id, shown_at, impression_id, part;
