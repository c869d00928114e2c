-- One row is a reader in the live test that is being read: by default, the latest.
-- reader: Their number.
-- arm: Their arm.
-- assigned_at: When they joined the test (UTC).
select row_number() over (order by a.user_id) - 1 as reader, a.user_id, a.arm, a.assigned_at
from assigned_readers as a
anti join bots on a.user_id = bots.user_id
where a.experiment = (select arg_max(e.experiment, e.created_at) from experiments as e)
