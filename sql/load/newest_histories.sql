-- Of the same history in several files, the one loaded last is current.
with newest as (
    select history_id, max(source_id) as source_id from raw_histories
    group by all
)

select h.row_id, not h.is_current as is_current
from raw_histories as h
inner join newest on h.history_id = newest.history_id
where h.is_current != (h.source_id = newest.source_id)
