-- The rows and classes that are left after each cleaning step, here and in the paper.
select step, n, classes, paper_n, paper_classes
from rating_study_funnel
where run_id = $run_id
order by position
