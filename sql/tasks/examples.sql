-- One row is an example of the current task: a reader, a story and a time. Every `features_*` view has this grain.
-- user_id: The reader. Null for `next`, whose lists belong to a page.
-- occurred_at: The example's time. Its features use only facts known strictly before it.
-- @cache
select
    c.example_id,
    c.group_id,
    l.user_id,
    c.article_id,
    l.occurred_at,
    case when l.due_at is not null then coalesce(t.label, 0) end as label,
    l.split,
    l.fold,
    l.counted_at,
    l.page_article_id
from task_current_candidates as c
inner join lists as l on c.group_id = l.group_id
left join task_current_truth as t on c.example_id = t.example_id
where not exists (
    from stale_inputs as s
    where s.is_certain and error(s.problem)
)
