-- One row is a reader whose arm, in a test that was run elsewhere, is in a column of a log.
-- Readers who did not come back count too, by their earlier rows, if the column had its values before the test: that
-- is, if it stayed the same for 99% of those who did come back. Else those rows are an older test's, or a default.
-- arm: The value on their first row in the test.
-- is_mixed: Whether a later row has another.
with logged as not materialized (
    select user_id, occurred_at, placement, extra from events
    union all
    select user_id, occurred_at, placement, extra from other_events
    union all
    select user_id, shown_at, placement, extra from impressions
    union all
    select user_id, rated_at, null, extra from ratings
),

labelled as (
    select
        l.user_id,
        l.occurred_at >= q.starts_at as is_during,
        case when q.arm_column = 'placement' then l.placement else l.extra[q.arm_column] end as arm,
        min(l.occurred_at) as first_at
    from logged as l
    cross join experiment_request as q
    where l.occurred_at < q.ends_at
    group by all
),

by_reader as (
    select
        user_id,
        arg_min(arm, (first_at, md5(user_id || arm))) filter (is_during) as arm_during,
        arg_max(arm, (first_at, md5(user_id || arm))) filter (not is_during) as arm_before,
        count(*) filter (is_during) > 1 as is_mixed
    from labelled
    where arm is not null
    group by user_id
),

agreement as (
    select avg((arm_during = arm_before)::integer) >= 0.99 as is_lasting from by_reader
)

select b.user_id, coalesce(b.arm_during, b.arm_before) as arm, b.is_mixed
from by_reader as b
cross join agreement as a
where b.arm_during is not null or a.is_lasting
