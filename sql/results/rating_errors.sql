-- One row is a model's squared or absolute error on one rating.
-- @tasks rating
unpivot (
    select
        run_id,
        task,
        model,
        feature_set,
        group_id,
        user_id,
        (score - label) ** 2 as mse,
        abs(score - label) as mae
    from predictions
    where task = 'rating'
) on mse, mae into name metric value value
