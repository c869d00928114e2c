-- One row is a stretch of time in which a task's lists are remade at even steps, the first at `from_at`.
-- A run with `--every` or `--at` replaces these rows. A change of the clocks then starts a new stretch.
-- from_at: When the stretch's first list is made.
-- until_at: When the next stretch begins.
-- step_us: Microseconds from one list to the next.
-- @stored
select
    task,
    timestamp '0001-01-01' as from_at,
    timestamp '9999-01-01' as until_at,
    (epoch(every) * 1000000)::bigint as step_us
from task_rules
where every is not null
