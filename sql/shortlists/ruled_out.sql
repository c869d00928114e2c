-- One row is an example that its list must not hold: its story is withheld from the reader, or is the twin of one that
-- is withheld, that they have read, or on whose page the list stands.
with withheld as (
    select l.group_id, w.article_id
    from stored_task_lists as l
    inner join withheld_stories as w on l.user_id = w.user_id
),

had as (
    select group_id, article_id from withheld
    union all
    select group_id, article_id from already_read
),

barred as (
    select group_id, article_id from withheld
    union all
    select had.group_id, t.article_id
    from had
    inner join story_twins as t on had.article_id = t.twin_id
)

select e.group_id, e.article_id
from examples as e
semi join barred using (group_id, article_id)
