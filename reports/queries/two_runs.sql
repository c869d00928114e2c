-- Each model's score in both runs, with its 95% interval.
select run_id, model, feature_set, value, low, high, n
from metrics
where
    run_id in ($first_run_id, $run_id) and slice = 'all' and metric = $metric and isfinite(value)
    and (feature_set in ($feature_set, 'none') or (task, true) in (select (r.task, r.is_ranking) from task_rules as r))
order by max($sign * value) over (partition by model) desc, model asc, run_id = $run_id asc
