-- One row is a story that can be recommended at the time of some list: known by then, and not withdrawn.
-- @cache
-- @tasks topn
with moments as (
    select distinct occurred_at from lists
)

select moments.occurred_at, a.article_id
from moments
inner join articles as a on coalesce(a.available_at, timestamp '1900-01-01') < moments.occurred_at
cross join settings as s
where
    s.task = 'topn'
    and (a.available_at is not null or not s.is_temporal)
    and coalesce(a.withdrawn_at > moments.occurred_at, true)
