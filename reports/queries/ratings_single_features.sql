-- Five-fold error of linear regression on each feature alone, and of the baselines.
select model, features, form, mse as value, low, high, n
from rating_study_errors
where run_id = $run_id and experiment = 'all' and (features = 'none' or model = 'linear' and features not like '%+%')
order by position
