-- One row: the size of the test, and what it cannot measure.
-- one_class_lists: Impressions with no click or only clicks, which have no AUC.
with shown as (
    select i.group_id, i.article_id, i.is_clicked
    from impressions as i
    inner join lists on i.group_id = lists.group_id
    where lists.split = 'test'
),

tested as (
    select min(is_clicked) = max(is_clicked) as is_one_class from shown
    group by group_id
)

select
    count(*) as lists,
    count(*) filter (tested.is_one_class) as one_class_lists,
    (select count(distinct shown.article_id) from shown) as stories
from tested
