-- One row is a test list, a reader whom it served, and a story that they chose from it or rated; null if none.
-- @cache
select l.group_id, l.user_id, l.occurred_at, l.history_id, t.example_id, t.article_id
from lists as l
left join task_current_truth as t on l.group_id = t.group_id
where l.split = 'test' and l.user_id is not null
union all
select l.group_id, r.user_id, l.occurred_at, l.history_id, null, r.article_id
from lists as l
inner join task_reads as r on l.group_id = r.group_id
inner join settings as s on r.task = s.task
where l.split = 'test' and l.user_id is null
