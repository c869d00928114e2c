-- One row is a story that was shown in an impression.
select i.shown_id as example_id, i.group_id, i.article_id
from impressions as i
semi join stored_task_lists as l on i.group_id = l.group_id
