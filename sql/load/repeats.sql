-- The ratings or events, of the touched readers from $1 to $2, that start or stop counting. Of rows with the same
-- reader, time, story and subject, the one loaded last stands for all.
with near as (
    select
        row_id, source_id, row_at, is_repeat as was_repeat, is_current as was_current,
        revised_by is not null as is_revised,
        can_count and not is_stray and article_id is not null as is_sound,
        hash(user_id, coalesce(article_id, page), subject) as key
    from load_rows
    where user_id in (select load_readers.user_id from load_readers) and (row_at between $1 and $2 or row_at is null)
),

repeated as (
    select key, row_at, arg_max(row_id, source_id::hugeint << 64 | row_id) as newest from near
    where not is_revised
    group by all
    having count(*) > 1
),

decided as (
    select near.*, near.is_revised or coalesce(near.row_id != repeated.newest, false) as is_replaced
    from near
    left join repeated on near.key = repeated.key and near.row_at is not distinct from repeated.row_at
)

select row_id, is_replaced as is_repeat, is_sound and not is_replaced as is_current
from decided
where was_repeat != is_replaced or was_current != (is_sound and not is_replaced)
