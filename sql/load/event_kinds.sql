-- The events of the sources $1 whose type is now another kind.
select r.row_id, t.is_read, t.is_strong
from load_rows as r
inner join load_event_types as t on r.event_type is not distinct from t.event_type
where list_contains($1, r.source_id) and (r.is_read != t.is_read or r.is_strong != t.is_strong)
