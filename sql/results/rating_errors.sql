-- One row is a model's squared or absolute error on one rating.
-- @optional weight
unpivot (
    select
        run_id,
        task,
        model,
        feature_set,
        group_id,
        user_id,
        weight,
        (score - label) ** 2 as mse,
        abs(score - label) as mae
    from predictions
    where task in (
        select r.task from task_rules as r
        where not r.is_ranking
    )
) on mse, mae into name metric value value
