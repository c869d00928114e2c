-- One row is a task that the data supports, with its default cut: the publisher's, else before the last 20%.
-- first_at: The time of the first example.
-- last_at: The time of the last example.
select 'each' as task, p.n, p.first_at, p.last_at, c.is_temporal, p.test_from
from task_each_period as p
cross join log_clock as c
where p.n > 0
