-- One row is a story with an outcome in a list of some task: it was rated, clicked or read.
select 'each' as task, t.group_id, t.article_id, t.label
from task_each_truth as t
where not exists (
    from stale_inputs as s
    where s.is_certain and error(s.problem)
)
