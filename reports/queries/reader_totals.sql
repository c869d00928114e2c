-- A model's totals for each group of readers on each day, from which intervals are worked out.
with days as (
    select distinct group_id, occurred_at::date as day from predictions
    where run_id = $run_id
)

select
    m.model,
    m.run_id::varchar as run,
    'all' as slice,
    m.metric,
    (hash(m.user_id) % $groups)::integer as reader_group,  -- noqa: RF02
    days.day,
    sum((m.weight * m.value)::decimal(38, 12))::double as total,
    sum(m.weight::decimal(38, 12))::double as weight,
    count(*) as n
from group_metrics as m
left join days on m.group_id = days.group_id
where m.run_id = $run_id and m.model = $model and m.feature_set = $feature_set and m.metric = $metric
group by all
