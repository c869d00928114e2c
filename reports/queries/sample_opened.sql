-- What was opened from each current list: the list's truth, and any other story first read while it stood.
with opened as (
    select t.group_id, t.article_id, true as is_on_offer
    from task_truth as t
    inner join settings as s on t.task = s.task
    semi join task_lists as l on t.group_id = l.group_id
    union all
    select r.group_id, r.article_id, false
    from task_reads as r
    inner join settings as s on r.task = s.task
    semi join task_lists as l on r.group_id = l.group_id
)

select
    opened.group_id,
    opened.article_id,
    left(coalesce(a.title, a.url), 200) as title,
    bool_or(opened.is_on_offer) as was_on_offer
from opened
inner join articles as a on opened.article_id = a.article_id
group by all
order by was_on_offer desc, opened.article_id asc
