-- The mean of readers' own errors, and for how many readers a model has less error than their commonest rating.
select
    e.features,
    e.form,
    e.model,
    avg(e.mse) as mse,
    max(e.paper_mse) as paper_mse,
    count(*) filter (e.mse < baseline.mse) as wins,
    count(*) as readers
from rating_study_errors as e
inner join rating_study_errors as baseline
    on e.run_id = baseline.run_id and e.user_id = baseline.user_id and baseline.model = 'most_frequent'
where e.run_id = $run_id and e.experiment = 'reader'
group by e.features, e.form, e.model
order by min(e.position)
