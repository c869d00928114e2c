-- One row is the first time that a reader opened a story, by an event, click, rating or dated history entry.
-- These are outcomes, not features: see `known_reads`.
-- due_at: When a running site would know of the read.
-- strong_at: When the reader first gave the story a stronger signal; null if never.
-- @stored by reader
-- @parts user_id
-- @optional known_as
with reads as (
    select user_id, article_id, occurred_at, due_at, kind = 'strong' as is_strong, cookie_id, linked_at
    from logged_facts
    where kind in ('rating', 'read', 'strong', 'click')
    union all
    select user_id, article_id, read_at, read_at, is_strong, null, null from histories
    where read_at is not null
)

select
    user_id,
    article_id,
    min(occurred_at) as read_at,
    min(due_at) as due_at,
    min(due_at) filter (is_strong) as strong_at,
    case
        when min(case when linked_at is not null then occurred_at end) = min(occurred_at)
            then arg_min(case when linked_at is not null then cookie_id end, occurred_at)
        else user_id
    end as known_as
from reads
group by user_id, article_id
