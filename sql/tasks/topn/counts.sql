-- One row: the size of the test, and what it cannot measure.
-- all_lists: Lists during whose time their reader opened anything, on offer or not.
-- reads: First reads in the test period.
-- reachable_reads: Those of stories that were on offer when the list was made.
select
    count(distinct r.group_id) filter (r.is_reachable) as lists,
    count(distinct r.group_id) as all_lists,
    count(*) as reads,
    count(*) filter (r.is_reachable) as reachable_reads
from task_topn_reads as r
inner join settings as s on r.made_at >= s.test_from
