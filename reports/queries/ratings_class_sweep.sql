-- Error when only the most frequent classes are kept. That drops rows, so each point has its own n and baseline.
select classes, n, features, form, model, mse
from rating_study_errors
where run_id = $run_id and experiment = 'classes'
order by classes desc, position asc
