-- One row is the first time that a reader opened a story, by an event, click, rating or dated history entry.
-- These are outcomes, not features: see `known_reads`.
-- due_at: When a running site would know of the read.
-- strong_at: When the reader first gave the story a stronger signal; null if never.
-- @cache
-- @parts user_id
with strong_entries as (
    select entry_id from histories
    where is_strong
)

select
    f.user_id,
    f.article_id,
    min(f.occurred_at) as read_at,
    min(f.due_at) as due_at,
    min(f.due_at) filter (f.kind = 'strong' or strong_entries.entry_id is not null) as strong_at
from logged_facts as f
left join strong_entries on case when f.kind = 'history' then f.fact_id end = strong_entries.entry_id
where f.kind in ('rating', 'read', 'strong', 'click', 'history')
group by all
