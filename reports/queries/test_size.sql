-- How many lists (or moves) and readers a score rests on.
with judged as (
    select n from metrics
    where run_id = $run_id and model = $model and feature_set = $feature_set and metric = $metric and slice = 'all'
)

select coalesce((select judged.n from judged), 0) as lists, count(distinct user_id) as readers
from group_metrics
where run_id = $run_id and model = $model and feature_set = $feature_set and metric = $metric
