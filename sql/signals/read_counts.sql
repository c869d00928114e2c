-- One row counts the known reads of a current list's reader, as that stood when it changed.
-- reads: The `read_number` of their latest.
select user_id, known_at, max(read_number) as reads
from batch_reads
group by all
