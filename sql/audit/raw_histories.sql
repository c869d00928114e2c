-- Entries dated early enough, and the histories that came with the lists that stay: those are inputs.
-- In a task that pools histories, a dated entry is a read like any other.
select e.*
from real_raw_histories as e
inner join audit_horizons as h on e.user_id = h.user_id
cross join settings as s
inner join task_rules as rules on s.task = rules.task
where
    e.read_at < h.outcomes_until
    or (
        (not rules.pools_histories or e.read_at is null)
        and e.history_id in (select i.history_id from raw_impressions as i)
    )
