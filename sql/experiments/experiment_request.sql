-- One row: the arguments of the views `experiment_*`. `experiment read` and `experiment plan` give their own.
-- starts_at: When the live test began.
-- ends_at: The time that it is read up to.
-- history: How far back a reader's earlier behaviour is counted, from when they joined the test.
-- arm_column: For a test that was run elsewhere, the column that holds the arms.
select
    timestamp '1970-01-01' as starts_at,
    timestamp '9999-01-01' as ends_at,
    interval 14 day as history,
    null::varchar as arm_column
