-- The gain over the baseline in each group of readers or stories, with the paired 95% interval.
-- A group with only one reader has no interval, and is left out.
select
    slice,
    $sign * value as value,
    least($sign * low, $sign * high) as low,
    greatest($sign * low, $sign * high) as high,
    n
from metric_differences
where
    run_id = $run_id and slice != 'all' and metric = $metric and low < high
    and model = $model and feature_set = $feature_set and versus_model = $baseline
order by
    split_part(slice, ':', 1),
    slice like '%days%',
    slice not like '%new' and slice not like '%under%',
    try_cast(regexp_extract(slice, '\d+') as integer)
