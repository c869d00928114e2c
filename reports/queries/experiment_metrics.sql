-- Each metric in each arm. A lift of 0.1 is 10% more than the control.
select metric, arm, readers, value, lift, low, high, weekly, weekly_low, weekly_high, finding
from experiment_metrics
where run_id = $run_id
order by rowid
