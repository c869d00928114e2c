-- One row is a reader in a live test. If several of their ids were assigned before a login joined them, the first
-- assignment stands.
-- experiment: The live test.
-- arm: Their arm.
-- assigned_at: The time that their first list was for (UTC).
with named as (
    select a.experiment, coalesce(c.user_id, a.user_id) as user_id, a.user_id as assigned_as, a.arm, a.assigned_at
    from assignments as a
    left join cookie_periods as c
        on a.user_id = c.cookie_id and a.assigned_at >= c.held_from and a.assigned_at < c.held_until
)

select experiment, user_id, arg_min(arm, (assigned_at, assigned_as)) as arm, min(assigned_at) as assigned_at
from named
group by experiment, user_id
