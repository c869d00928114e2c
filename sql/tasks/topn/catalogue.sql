-- One row is a story that can be recommended at the time of some list: known by then, and not withdrawn.
-- With no times in the logs, every story counts as known.
-- @cache
with moments as (
    select distinct l.occurred_at, case when s.is_temporal then l.occurred_at end as known_before
    from stored_task_lists as l
    inner join settings as s on s.task = 'topn'
)

select m.occurred_at, a.article_id, a.section, a.available_at
from moments as m
cross join stored_story_basics as a
where (a.available_at < m.known_before or m.known_before is null) and coalesce(a.withdrawn_at > m.occurred_at, true)
