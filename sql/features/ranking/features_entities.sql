-- Whether the reader has read about the people, places and organisations in `story_entities` that the story names.
-- named: How many it names.
-- share: For the one that they have read most about, the share of their long history that names it.
-- lift: The greatest ln of such a share over the average reader's, smoothed with the weight of ten stories.
-- recent: How many of their last five stories name any of them.
-- @cache
-- @on_request
with batch as (
    select e.example_id, e.group_id, e.article_id, p.profile_id
    from examples as e
    inner join list_profiles as p on e.group_id = p.group_id
),

usual as (
    select n.entity, sum(a.share) as share
    from stored_average_reader as a
    inner join story_entities as n on a.article_id = n.article_id
    group by all
),

sizes as (
    select profile_id, count(*) as stories from profile_reads
    group by all
),

entity_reads as (
    select r.profile_id, n.entity, count(*) as stories
    from profile_reads as r
    inner join story_entities as n on r.article_id = n.article_id
    group by all
),

named as (
    select batch.*, n.entity, greatest(usual.share, 0.001) as usual_share
    from batch
    inner join story_entities as n on batch.article_id = n.article_id
    left join usual on n.entity = usual.entity
),

matches as (
    select
        e.example_id,
        count(*) as named,
        max(coalesce(r.stories / sizes.stories, 0)) as share,
        max(ln((coalesce(r.stories, 0) / e.usual_share + 10) / (coalesce(sizes.stories, 0) + 10))) as lift
    from named as e
    left join sizes on e.profile_id = sizes.profile_id
    left join entity_reads as r on e.profile_id = r.profile_id and e.entity = r.entity
    group by all
),

recent as (
    select e.example_id, count(distinct r.article_id) as stories
    from recent_reads as r
    inner join story_entities as n on r.article_id = n.article_id
    inner join named as e on r.group_id = e.group_id and n.entity = e.entity
    group by all
)

select
    e.example_id,
    coalesce(matches.named, 0)::float as named,
    coalesce(matches.share, 0)::float as share,
    round(matches.lift, 6)::float as lift,
    coalesce(recent.stories, 0)::float as recent
from batch as e
left join matches on e.example_id = matches.example_id
left join recent on e.example_id = recent.example_id
