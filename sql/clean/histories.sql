-- One row is an entry of a reading history that the publisher supplied with the impressions, oldest first.
-- entry_id: The entry.
select
    row_id as entry_id,
    history_id,
    part,
    user_id,
    position,
    article_id,
    read_at,
    read_seconds,
    is_strong
from raw_histories
where is_current
