-- One row is a story in a supplied history, once however often it repeats.
-- An entry dated after the history's first impression could not have been known then, and is left out.
-- recency: 1 for the latest.
-- @cache
with first_lists as (
    select history_id, min(clock_at) as occurred_at
    from impressions
    where shown_id = group_id and history_id in (select l.history_id from stored_task_lists as l)
    group by all
),

latest as (
    select h.history_id, h.article_id, max(h.position) as position, max(h.read_at) as read_at
    from histories as h
    inner join first_lists on h.history_id = first_lists.history_id
    where h.read_at is null or h.read_at < first_lists.occurred_at
    group by all
)

select
    history_id,
    article_id,
    read_at,
    row_number() over (partition by history_id order by position desc) as recency
from latest
