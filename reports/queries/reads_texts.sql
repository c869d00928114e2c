-- Each model's F on each kind of story text.
select model, feature_set as text, value as f1
from metrics
where run_id = $run_id and metric = 'f1'
qualify count(*) over (partition by model) > 1
order by model, list_position(['title', 'title+feed', 'full text'], feature_set)
