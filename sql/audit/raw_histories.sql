-- Entries dated early enough, and the histories that came with the lists that stay: those are inputs.
-- For other tasks than click, a dated entry is a read like any other.
select e.*
from real_raw_histories as e
inner join audit_horizons as h on e.user_id = h.user_id
cross join settings as s
where
    e.read_at < h.outcomes_until
    or ((s.task = 'click' or e.read_at is null) and e.history_id in (select i.history_id from raw_impressions as i))
