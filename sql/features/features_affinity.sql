-- How the story's classes and source suit the reader. P(class | reader) is the class's share of their long
-- history, smoothed towards the average reader's with the weight of ten stories.
-- mcp: Mean conditional probability: the mean of P(class | reader) over the story's classes.
-- log_jcp: Joint conditional probability, as ln of the product of P(class | reader) / P(class | average reader).
-- rarest_class: The least P(class | reader) among the story's classes.
-- click_log_jcp: ln of the product of P(class | clicked) / P(class | shown), over all readers.
-- interest_trend: The reader's interest in each class times its reads in the last six hours, averaged.
-- source_share: The share of their long history that came from the story's source.
-- recent_section: How many of their last five reads were in the story's section.
-- @cache
-- @tasks click topn
with usual as (
    select c.class, sum(a.share) as share
    from average_reader as a
    inner join article_classes as c on a.article_id = c.article_id
    group by all
),

sizes as (
    select profile_id, count(*) as stories from profile_reads
    group by all
),

class_reads as (
    select r.profile_id, c.class, count(*) as stories
    from profile_reads as r
    inner join article_classes as c on r.article_id = c.article_id
    group by all
),

source_reads as (
    select r.profile_id, a.source, count(*) as stories
    from profile_reads as r
    inner join articles as a on r.article_id = a.article_id and a.source is not null
    group by all
),

section_reads as (
    select r.group_id, a.section, count(*) as stories
    from recent_reads as r
    inner join articles as a on r.article_id = a.article_id and a.section is not null
    group by all
),

profiled as (
    select e.*, p.profile_id, coalesce(sizes.stories, 0) as stories, m.minute // 60 as hour
    from examples as e
    inner join example_minutes as m on e.example_id = m.example_id
    inner join list_profiles as p on e.group_id = p.group_id
    left join sizes on p.profile_id = sizes.profile_id
),

by_class as (
    select
        e.example_id,
        t.log_lift,
        t.trend,
        greatest(usual.share, 0.0001) as usual_share,
        (coalesce(r.stories, 0) + 10 * usual_share) / (e.stories + 10) as share
    from profiled as e
    inner join article_classes as c on e.article_id = c.article_id
    left join class_heat as t on c.class = t.class and e.fold = t.fold and e.hour = t.hour
    left join usual on c.class = usual.class
    left join class_reads as r on e.profile_id = r.profile_id and c.class = r.class
),

by_example as (
    select
        example_id,
        avg(share)::float as mcp,
        sum(ln(share / usual_share))::float as log_jcp,
        min(share)::float as rarest_class,
        sum(log_lift)::float as click_log_jcp,
        avg(share / usual_share * (trend + 1))::float as interest_trend
    from by_class
    group by all
)

select
    e.example_id,
    by_example.mcp,
    by_example.log_jcp,
    by_example.rarest_class,
    by_example.click_log_jcp,
    by_example.interest_trend,
    case when a.source is not null then coalesce(s.stories / e.stories, 0) end::float as source_share,
    coalesce(section_reads.stories, 0)::float as recent_section
from profiled as e
left join articles as a on e.article_id = a.article_id
left join by_example on e.example_id = by_example.example_id
left join source_reads as s on e.profile_id = s.profile_id and a.source = s.source
left join section_reads on e.group_id = section_reads.group_id and a.section = section_reads.section
