-- One row is the story that was rated.
select r.rating_id as example_id, l.group_id, r.article_id
from stored_task_lists as l
inner join ratings as r on l.group_id = r.rating_id
