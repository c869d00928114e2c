-- One row is a story at the top of a scored list: its top ten, or the top five of an impression.
-- depth: As in `task_rules`.
-- @cache
select p.run_id, p.task, p.model, p.feature_set, p.group_id, p.user_id, p.article_id, p.occurred_at, r.depth
from predictions as p
inner join task_rules as r on p.task = r.task and r.is_ranking
qualify
    row_number() over (
        partition by p.run_id, p.model, p.feature_set, p.group_id order by p.score desc, hash(p.user_id, p.article_id)
    ) <= r.depth
