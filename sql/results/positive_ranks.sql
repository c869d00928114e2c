-- One row is a score that some clicked or read story got in a list, and where that put it. No sorting is needed.
-- positives: Clicked or read stories with this score.
-- positive_weight: Their summed weight.
-- above: Stories with a higher score.
-- tied: Stories with this score.
-- beaten: The weight of the unclicked stories with a lower score, and half that of those with the same.
-- negatives: Unclicked stories in the list.
-- negative_weight: Their summed weight.
with ranking_tasks as (
    select task from task_rules
    where is_ranking
),

positive_scores as (
    select run_id, model, feature_set, group_id, score, count(*) as positives, sum(weight) as positive_weight
    from predictions
    where label > 0 and task in (select ranking_tasks.task from ranking_tasks)
    group by all
)

select
    p.*,
    sum((o.score > p.score)::integer)::integer as above,
    sum((o.score = p.score)::integer)::integer as tied,
    sum(case when o.label > 0 or o.score > p.score then 0 when o.score = p.score then o.weight / 2 else o.weight end)
        as beaten,
    sum((o.label = 0)::integer)::integer as negatives,
    sum(case when o.label = 0 then o.weight else 0 end) as negative_weight
from positive_scores as p
inner join predictions as o
    on p.run_id = o.run_id and p.model = o.model and p.feature_set = o.feature_set and p.group_id = o.group_id
group by p.run_id, p.model, p.feature_set, p.group_id, p.score, p.positives, p.positive_weight
