-- Each feature's Pearson correlation with the rating.
select features, form, value, n
from rating_study_correlations
where run_id = $run_id and isfinite(value)
order by position
