-- One row is a story that can be recommended at the time of some list: known by then, and not withdrawn.
-- With no times in the logs, every story counts as known.
-- @cache
-- @tasks topn
with moments as (
    select distinct lists.occurred_at, case when s.is_temporal then lists.occurred_at end as known_before
    from lists
    inner join settings as s on s.task = 'topn'
)

select m.occurred_at, a.article_id
from moments as m
cross join articles as a
where (a.available_at < m.known_before or m.known_before is null) and coalesce(a.withdrawn_at > m.occurred_at, true)
