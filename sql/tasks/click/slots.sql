-- One row is a shown story whose slot was logged.
select i.shown_id as example_id, i.position as slot
from impressions as i
semi join stored_task_lists as l on i.group_id = l.group_id
where i.position is not null
