-- One row: the size of the current task's test, and what it cannot measure.
-- lists: Test lists.
-- one_class_lists: Impressions with no click or only clicks, which have no AUC.
-- reads: For topn, first reads in the test period.
-- reachable_reads: Those of stories that were on offer at 00:00.
-- stories: Stories on offer in any test list.
-- @tasks click topn
with tested as (
    select group_id, occurred_at from lists
    where split = 'test'
),

shown as (
    select i.group_id, i.article_id, i.is_clicked
    from impressions as i
    inner join tested on i.group_id = tested.group_id
    where (select s.task from settings as s) = 'click'
),

one_class as (
    select group_id from shown
    group by all
    having min(is_clicked) = max(is_clicked)
),

test_reads as (
    select t.is_reachable
    from topn_truth as t
    inner join settings as s on t.day_at >= s.test_from and s.task = 'topn'
),

offered as (
    select article_id from shown
    union
    select a.article_id
    from articles as a
    inner join settings as s on s.task = 'topn' and coalesce(a.withdrawn_at > s.test_from, true)
    where a.available_at < (select max(tested.occurred_at) from tested)
)

select
    (select count(*) from tested) as lists,
    (select count(*) from one_class) as one_class_lists,
    (select count(*) from test_reads) as reads,
    (
        select count(*) from test_reads
        where test_reads.is_reachable
    ) as reachable_reads,
    (select count(*) from offered) as stories
