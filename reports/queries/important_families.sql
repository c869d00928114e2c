-- How much worse Auto gets when a whole family of features is shuffled.
select family as name, importance as value
from feature_importance
where run_id = $run_id and model = 'auto' and feature_set = $feature_set and feature is null
order by importance desc, name asc
