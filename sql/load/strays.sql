-- The rows that become strays, being from $1 on, or stop being strays.
select r.row_id, not r.is_stray as is_stray
from load_rows as r
where r.is_stray != coalesce(r.last_at >= $1::timestamp, false)
