-- Whether other readers went between the reader's last five stories and this one.
-- covisits: For each of those stories, the share of its readers who opened this one near it; summed.
-- transition: The share of the last story's readers who opened this one next.
-- @cache
with recent as (
    select r.group_id, r.article_id, r.recency, l.occurred_at
    from recent_reads as r
    inner join stored_task_lists as l on r.group_id = l.group_id
),

anchors as (
    select r.group_id, r.article_id, r.recency, a.readers
    from recent as r
    asof inner join panel_counts as a on r.article_id = a.article_id and r.occurred_at > a.known_at
),

batch as (
    select example_id, group_id, article_id, occurred_at from examples
),

linked as (
    select
        e.example_id,
        sum(p.covisits / (a.readers + 5)) as covisits,
        sum(case when a.recency = 1 then p.transitions / (a.readers + 5) end) as transition
    from batch as e
    inner join anchors as a on e.group_id = a.group_id
    inner join story_pairs as p on (a.article_id, e.article_id) = (p.from_id, p.article_id)
    where e.occurred_at > p.known_at and e.occurred_at <= p.until_at
    group by all
)

select
    e.example_id,
    coalesce(linked.covisits, 0)::float as covisits,
    coalesce(linked.transition, 0)::float as transition
from batch as e
left join linked on e.example_id = linked.example_id
