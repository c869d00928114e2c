-- One row counts the panel's readers who opened two stories within three reads, as it stood when that changed.
-- from_id: The story read: one of the current lists' `recent_reads`.
-- article_id: The story read near it.
-- covisits: Readers so far, in either order.
-- transitions: Readers so far who opened it straight after.
-- until_at: When the count next changed.
-- @cache
with neighbours as not materialized (
    select unnest([previous_id, second_id, third_id]) as from_id, article_id, known_at, unnest([1, 2, 3]) as step
    from panel_reads
),

both_ways as (
    select from_id, article_id, known_at, step from neighbours
    where from_id in (select r.article_id from recent_reads as r)
    union all
    select article_id, from_id, known_at, -step from neighbours
    where from_id is not null and article_id in (select r.article_id from recent_reads as r)
),

moments as (
    select
        from_id,
        article_id,
        known_at,
        count(*)::integer as covisits,
        sum((step = 1)::integer)::integer as transitions
    from both_ways
    group by all
)

select
    from_id,
    article_id,
    known_at,
    (sum(covisits) over so_far)::integer as covisits,
    (sum(transitions) over so_far)::integer as transitions,
    lead(known_at, 1, timestamp '9999-01-01') over so_far as until_at
from moments
window so_far as (partition by hash(hash(from_id), hash(article_id)) order by known_at rows unbounded preceding)
