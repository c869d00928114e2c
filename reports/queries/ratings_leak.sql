-- Each model's five-fold error on JCP alone, as published and without the leak.
select model, features, form, mse as value, low, high, n
from rating_study_errors
where run_id = $run_id and experiment = 'all' and features in ('none', 'JCP')
order by features != 'none', model = 'extra_trees', model, form
