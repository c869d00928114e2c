-- Live tests: their arms, and who was assigned to which.

create table if not exists experiments (
    experiment varchar not null,
    salt varchar not null,
    metric varchar not null,
    days integer,
    created_at timestamp not null,
    stopped_at timestamp,
    kept_arm varchar
);
comment on table experiments is 'One row is a live test.';
comment on column experiments.experiment is 'Its name.';
comment on column experiments.salt is 'Text that is hashed with a reader''s id to choose their arm.';
comment on column experiments.metric is 'The metric that decides it.';
comment on column experiments.days is 'Its planned length, from its first list; null if it is open-ended.';
comment on column experiments.created_at is 'When `experiment start` was run (UTC).';
comment on column experiments.stopped_at is 'When it was stopped (UTC); null while it runs.';
comment on column experiments.kept_arm is 'The arm that every reader gets once it is stopped.';

create table if not exists experiment_arms (
    experiment varchar not null,
    position integer not null,
    arm varchar not null,
    model varchar not null,
    rules varchar,
    share double not null
);
comment on table experiment_arms is 'One row is an arm of a live test.';
comment on column experiment_arms.experiment is 'The live test.';
comment on column experiment_arms.position is 'Its place among the arms, from 1. The first is the control.';
comment on column experiment_arms.arm is 'Its name.';
comment on column experiment_arms.rules is 'The text of its rules file, as it was at the start.';
comment on column experiment_arms.share is 'The share of readers that it should get.';

create table if not exists assignments (
    experiment varchar not null,
    user_id varchar not null,
    arm varchar not null,
    assigned_at timestamp not null
);
comment on table assignments is 'One row puts a reader, or a cookie that has not yet logged in, in an arm of a live test.';
comment on column assignments.experiment is 'The live test.';
comment on column assignments.arm is 'Their arm.';
comment on column assignments.assigned_at is 'The time that their first list was for (UTC).';

create table if not exists experiment_metrics (
    run_id integer not null,
    metric varchar not null,
    arm varchar not null,
    readers bigint not null,
    value double,
    lift double,
    low double,
    high double,
    weekly double,
    weekly_low double,
    weekly_high double,
    finding varchar not null
);
comment on table experiment_metrics is 'One row is a metric in an arm of a live test, as one `experiment read` found it.';
comment on column experiment_metrics.metric is 'clicks, click_rate, reads, return_days, or a kind of event.';
comment on column experiment_metrics.arm is 'The arm.';
comment on column experiment_metrics.readers is 'How many readers were assigned to it.';
comment on column experiment_metrics.value is 'The mean for each of them; for click_rate, clicks / shown.';
comment on column experiment_metrics.lift is 'Over the control, allowing for earlier behaviour: 0.1 is 10% more.';
comment on column experiment_metrics.low is 'The bottom of the lift''s 95% interval, which allows for daily looks.';
comment on column experiment_metrics.high is 'Its top. Both are null if the control has too few to divide by.';
comment on column experiment_metrics.weekly is 'How many more a week (at first, so far) if the test had only this arm.';
comment on column experiment_metrics.weekly_low is 'The bottom of the interval of `weekly`.';
comment on column experiment_metrics.weekly_high is 'Its top.';
comment on column experiment_metrics.finding is 'more, fewer, unclear, too few (to tell), withheld (no verdict), or control.';
