-- One row: the size of the test, and what it cannot measure.
-- all_lists: Moves in the test period. Each is judged on its own.
-- reachable_reads: Those to a story that was on offer when the list was made.
select count(*) as all_lists, count(*) filter (r.is_reachable) as reachable_reads
from task_next_reads as r
inner join settings as s on r.made_at >= s.test_from
