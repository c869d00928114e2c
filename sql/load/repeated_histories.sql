-- Whether each incoming entry is stored already. A history is repeated only if all of it is.
with incoming as (
    select history_id, bit_xor(hash(position, article_id, read_at, read_seconds)) as content from load_incoming
    group by all
),

stored as (
    select history_id, bit_xor(hash(position, article_id, read_at, read_seconds)) as content from raw_histories
    where is_current
    group by all
)

select
    i.row_id,
    i.history_id as record,
    s.row_id as stored_id,
    coalesce(incoming.content = stored.content, false) as is_repeated
from load_incoming as i
inner join incoming on i.history_id = incoming.history_id
left join stored on i.history_id = stored.history_id
left join raw_histories as s on i.history_id = s.history_id and i.position = s.position and s.is_current
