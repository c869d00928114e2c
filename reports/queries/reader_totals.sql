-- A model's totals for each group of readers, as the bootstrap takes them.
select
    model,
    run_id::varchar as run,
    'all' as slice,
    metric,
    (hash(user_id) % $groups)::integer as reader_group,
    sum(value::decimal(38, 12))::double as total,
    count(*) as n
from group_metrics
where run_id = $run_id and model = $model and feature_set = $feature_set and metric = $metric
group by all
