-- Each model's score with its 95% interval, the best first.
select model, feature_set, value, low, high, n
from metrics
where
    run_id = $run_id and slice = 'all' and metric = $metric
    and feature_set in ($feature_set, 'none') and isfinite(value)
order by $sign * value desc, model
