-- How the story's section and source suit the reader.
-- section_share: The share of their long history that was in the story's section.
-- source_share: The share of their long history that came from the story's source.
-- recent_section: How many of their last five reads were in the story's section.
-- @cache
with stories as (
    select article_id, section, source from stored_story_basics
),

long_reads as (
    select r.profile_id, stories.section, stories.source, 1 / count(*) over (partition by r.profile_id) as share
    from profile_reads as r
    inner join stories on r.article_id = stories.article_id
),

sections as (
    select profile_id, section, count(*) * min(share) as share from long_reads
    group by profile_id, section
),

sources as (
    select profile_id, source, count(*) * min(share) as share from long_reads
    group by profile_id, source
),

recent as (
    select r.group_id, stories.section, count(*) as reads
    from recent_reads as r
    inner join stories on r.article_id = stories.article_id
    group by all
)

select
    e.example_id,
    coalesce(sections.share, 0)::float as section_share,
    coalesce(sources.share, 0)::float as source_share,
    coalesce(recent.reads, 0)::float as recent_section
from examples as e
inner join list_profiles as p on e.group_id = p.group_id
left join stories on e.article_id = stories.article_id
left join sections on p.profile_id = sections.profile_id and stories.section = sections.section
left join sources on p.profile_id = sources.profile_id and stories.source = sources.source
left join recent on e.group_id = recent.group_id and stories.section = recent.section
