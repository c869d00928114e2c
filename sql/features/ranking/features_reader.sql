-- What this reader has already been shown and has read.
-- times_shown: How often this story was shown to them before.
-- shown_minutes: Since it was last shown to them.
-- first_shown_minutes: Since it was first shown to them.
-- has_read: 1 if they have opened it before.
-- away_minutes: Since their last known read of any story.
-- history_size: Stories in their long history.
-- @cache
with batch as (
    select * from examples
),

shown as (
    select e.example_id, count(*) as times, min(f.occurred_at) as first_at, max(f.occurred_at) as last_at
    from batch as e
    inner join facts as f on e.user_id = f.user_id and e.article_id = f.article_id and e.occurred_at > f.known_at
    where f.kind = 'shown'
    group by all
),

last_reads as (
    select group_id, read_at from recent_reads
    where recency = 1
),

sizes as (
    select profile_id, count(*) as stories from profile_reads
    group by all
)

select
    e.example_id,
    coalesce(shown.times, 0)::float as times_shown,
    (epoch(e.occurred_at - shown.last_at) / 60)::float as shown_minutes,
    (epoch(e.occurred_at - shown.first_at) / 60)::float as first_shown_minutes,
    (coalesce(r.known_at < e.occurred_at, false) or h.article_id is not null)::float as has_read,
    (epoch(e.occurred_at - last_reads.read_at) / 60)::float as away_minutes,
    coalesce(sizes.stories, 0)::float as history_size
from batch as e
inner join list_profiles as p on e.group_id = p.group_id
left join shown on e.example_id = shown.example_id
left join batch_reads as r on e.user_id = r.user_id and e.article_id = r.article_id
left join supplied_reads as h on p.history_id = h.history_id and e.article_id = h.article_id
left join last_reads on e.group_id = last_reads.group_id
left join sizes on p.profile_id = sizes.profile_id
