-- One row: the size of the test, and what it cannot measure.
-- all_lists: Days on which a reader opened anything, on offer or not.
-- reads: First reads in the test period.
-- reachable_reads: Those of stories that were on offer at 00:00.
with tested as (
    select
        count(distinct r.group_id) filter (r.is_reachable) as lists,
        count(distinct r.group_id) as all_lists,
        count(*) as reads,
        count(*) filter (r.is_reachable) as reachable_reads,
        max(r.day_at) filter (r.is_reachable) as last_at
    from task_topn_reads as r
    inner join settings as s on r.day_at >= s.test_from
),

offered as (
    select count(*) as stories
    from stored_story_basics as a
    inner join settings as s on coalesce(a.withdrawn_at > s.test_from, true)
    inner join tested on a.available_at < tested.last_at
)

select tested.lists, tested.all_lists, tested.reads, tested.reachable_reads, offered.stories
from tested
cross join offered
