-- Auto with an analyst's feature against Auto without it, with the paired 95% interval.
select
    left_out as feature,
    feature_set,
    $sign * difference as value,
    least($sign * low, $sign * high) as low,
    greatest($sign * low, $sign * high) as high,
    n,
    is_unverified
from ablations
where run_id = $run_id and slice = 'all' and metric = $metric and isfinite(low) and left_out != '(rules)'
order by feature asc, value desc, feature_set asc
