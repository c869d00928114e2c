-- F by the number of training days, for each sampled reader. The rows with no reader are their mean.
with numbered as (
    select dense_rank() over (order by hash(user_id)) as reader, training_days, f1
    from reads_curves
    where run_id = $run_id and model = $model
)

select reader, training_days, avg(f1) as f1
from numbered
group by grouping sets ((training_days), (reader, training_days))
order by reader nulls first, training_days
