-- One model minus another on the same lists, with the paired 95% interval.
select model, feature_set, versus_model, versus_feature_set, value, low, high
from metric_differences
where run_id = $run_id and slice = 'all' and metric = $metric and isfinite(low)
