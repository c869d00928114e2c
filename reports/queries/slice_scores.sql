-- The model's own score in each group, and the baseline's, with 95% intervals. The largest group is first.
select slice, model, value, low, high, n
from metrics
where
    run_id = $run_id and slice != 'all' and metric = $metric and isfinite(value)
    and model in ($model, $baseline) and feature_set in ($feature_set, 'none')
order by n desc, slice asc, model = $baseline asc
