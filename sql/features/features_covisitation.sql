-- Whether other readers went between the reader's last five stories and this one.
-- covisits: For each of those stories, the share of its readers who opened this one near it; summed.
-- transition: The share of the last story's readers who opened this one next.
-- @cache
-- @tasks click topn
with batch as (
    select example_id, group_id, hash(article_id) as story, occurred_at from examples
),

recent as (
    select r.group_id, hash(r.article_id) as story, r.recency, lists.occurred_at
    from recent_reads as r
    inner join lists on r.group_id = lists.group_id
),

anchors as (
    select r.group_id, r.story, r.recency, a.readers
    from recent as r
    asof inner join panel_counts as a on r.story = a.story and r.occurred_at > a.known_at
),

linked as (
    select
        e.example_id,
        sum(p.covisits / (a.readers + 5)) as covisits,
        sum(case when a.recency = 1 then p.transitions / (a.readers + 5) end) as transition
    from batch as e
    inner join anchors as a on e.group_id = a.group_id
    inner join story_pairs as p on hash(a.story, e.story) = p.pair_id
    where e.occurred_at > p.known_at and e.occurred_at <= p.until_at
    group by all
)

select
    e.example_id,
    coalesce(linked.covisits, 0)::float as covisits,
    coalesce(linked.transition, 0)::float as transition
from batch as e
left join linked on e.example_id = linked.example_id
