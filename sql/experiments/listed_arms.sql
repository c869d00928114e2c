-- One row is a reader whose arm, in a test that was run elsewhere, is in a column of a list of readers.
-- arm: Their value in that column. If the list gives their ids different values, that of the first id.
-- is_mixed: Whether it does.
with listed as (
    select coalesce(c.user_id, r.user_id) as user_id, r.user_id as listed_as, r.extra[q.arm_column] as arm
    from raw_readers as r
    cross join experiment_request as q
    left join cookie_periods as c
        on r.user_id = c.cookie_id and q.starts_at >= c.held_from and q.starts_at < c.held_until
    where r.is_current
)

select user_id, arg_min(arm, listed_as) as arm, min(arm) != max(arm) as is_mixed
from listed
where arm is not null
group by user_id
