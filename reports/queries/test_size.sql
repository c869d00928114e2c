-- How many lists and readers a score rests on.
select count(*) as lists, count(distinct user_id) as readers
from group_metrics
where run_id = $run_id and model = $model and feature_set = $feature_set and metric = $metric
