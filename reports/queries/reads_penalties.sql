-- Each penalty that was tried, with its F on the validation days and its Mallows' Cp.
select model, value as beta, validation_f1, cp, is_validation_choice, is_cp_choice
from reads_tuning
where run_id = $run_id and parameter = 'beta'
order by model, beta
