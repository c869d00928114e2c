-- For the 30 readers with the most ratings: the error of linear regression on JCP, and of the commonest rating.
select dense_rank() over (order by n desc, user_id asc) as reader, n, model, features, form, mse as value
from rating_study_errors
where run_id = $run_id and experiment = 'reader' and (model = 'most_frequent' or model = 'linear' and features = 'JCP')
qualify reader <= 30
order by reader, position
