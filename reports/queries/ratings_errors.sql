-- Five-fold mean squared error of each model on each set of features, over all readers.
select features, form, model, mse, low, high, n, paper_mse
from rating_study_errors
where run_id = $run_id and experiment = 'all' and model != 'extra_trees'
order by position
