-- Of the same history in several files, the one loaded last is current.
update raw_histories set is_current = not raw_histories.is_current
from (
    select history_id, max(source_id) as source_id from raw_histories
    where position = 1
    group by all
) as newest
where
    raw_histories.history_id = newest.history_id
    and raw_histories.is_current != (raw_histories.source_id = newest.source_id);
