-- What each arm of the run's test served.
select a.arm, a.model, a.rules
from experiment_arms as a
inner join runs as r on a.experiment = (r.settings ->> 'name')
where r.run_id = $run_id
