-- The gain over the baseline in each group, with the paired 95% interval. A group too small for one is left out.
select
    slice,
    $sign * value as value,
    least($sign * low, $sign * high) as low,
    greatest($sign * low, $sign * high) as high,
    n
from metric_differences
where
    run_id = $run_id and slice != 'all' and metric = $metric and isfinite(low)
    and model = $model and feature_set = $feature_set and versus_model = $baseline
order by slice
