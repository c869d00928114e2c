-- Every metric of every model on the whole test period, with its 95% interval.
select model, feature_set, metric, value, low, high, n
from metrics
where run_id = $run_id and slice = 'all' and isfinite(value)
order by model, feature_set, metric
