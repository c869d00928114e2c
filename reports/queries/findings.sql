-- The paper's conclusions, and whether this data bears them out.
select claim, verdict, evidence
from study_findings
where run_id = $run_id
order by position
