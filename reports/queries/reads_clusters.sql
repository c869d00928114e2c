-- F on the validation days for each number of groups of readers.
select value::integer as k, validation_f1
from reads_tuning
where run_id = $run_id and parameter = 'k'
order by k
