-- The paper's tables 6.3 and 6.4, here and as printed.
select
    feedback,
    variable,
    max(value) filter (statistic = 'min') as lowest,
    max(value) filter (statistic = 'max') as highest,
    max(value) filter (statistic = 'mean') as mean,
    max(value) filter (statistic = 'variance') as variance,
    max(paper_value) filter (statistic = 'mean') as paper_mean,
    max(paper_value) filter (statistic = 'variance') as paper_variance
from rating_study_statistics
where run_id = $run_id
group by feedback, variable
order by feedback, min(position)
