-- The models that were trained on more than one number of days.
select model
from reads_curves
where run_id = $run_id
group by model
having count(distinct training_days) > 1
order by model desc
