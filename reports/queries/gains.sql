-- Each model's gain over the baseline on the same lists, with the paired 95% interval.
select
    model,
    $sign * value as value,
    least($sign * low, $sign * high) as low,
    greatest($sign * low, $sign * high) as high,
    n
from metric_differences
where
    run_id = $run_id and slice = 'all' and metric = $metric and isfinite(low)
    and feature_set = $feature_set and versus_model = $baseline
order by value desc, model asc
