-- Auto with an analyst's feature against Auto without it, with the paired 95% interval.
select
    split_part(versus_feature_set, ' without ', 2) as feature,
    feature_set,
    $sign * value as value,
    least($sign * low, $sign * high) as low,
    greatest($sign * low, $sign * high) as high,
    n
from metric_differences
where
    run_id = $run_id and slice = 'all' and metric = $metric and isfinite(low)
    and model = 'auto' and starts_with(versus_feature_set, feature_set || ' without ')
order by feature asc, value desc, feature_set asc
