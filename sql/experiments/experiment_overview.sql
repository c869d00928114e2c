-- One row is an arm of a live test, and how far the test has got.
-- experiment: The live test.
-- arm: The arm. The first is the control.
-- position: Its place among the arms, from 1.
-- has_rules: Whether it has rules of its own.
-- share: The share of readers that it should get.
-- readers: How many it has got.
-- metric: The metric that decides the test.
-- days: The test's planned length; null if it is open-ended.
-- created_at: When `experiment start` was run (UTC).
-- began_at: The time that the test's first list was for (UTC).
-- stopped_at: When it was stopped (UTC).
-- is_kept: Whether every reader gets this arm, now that the test is stopped.
with sizes as (
    select experiment, arm, count(*) as readers, min(assigned_at) as first_at from assigned_readers
    group by all
)

select
    a.experiment,
    a.arm,
    a.position,
    a.model,
    a.rules is not null as has_rules,
    a.share,
    coalesce(sizes.readers, 0) as readers,
    e.metric,
    e.days,
    e.created_at,
    min(sizes.first_at) over (partition by a.experiment) as began_at,
    e.stopped_at,
    a.arm = e.kept_arm as is_kept
from experiment_arms as a
inner join experiments as e on a.experiment = e.experiment
left join sizes on a.experiment = sizes.experiment and a.arm = sizes.arm
