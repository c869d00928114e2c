-- Known events.
select e.*
from real_raw_events as e
inner join audit_horizons as h on e.user_id = h.user_id
where coalesce(e.occurred_at, timestamp '1970-01-01' + to_minutes(10 * e.row_id)) < h.outcomes_until
