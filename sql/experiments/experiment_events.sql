-- One row is a reader of a live test and a kind of event that they had in it, or in the days before they joined it.
-- reader: Their number in `experiment_readers`.
-- n: How many they had in the test.
-- n_before: How many they had before they joined.
select
    r.reader,
    e.event_type,
    count(*) filter (e.occurred_at >= r.assigned_at) as n,
    count(*) filter (e.occurred_at < r.assigned_at) as n_before
from kept_events as e
inner join experiment_readers as r on e.user_id = r.user_id
cross join experiment_request as q
where e.occurred_at >= r.assigned_at - q.history and e.occurred_at < q.ends_at
group by all
