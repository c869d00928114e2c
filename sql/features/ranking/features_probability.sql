-- The ratings paper's conditional probabilities, for clicks and reads. P(class | reader) is the class's share of
-- the reader's long history, smoothed towards the average reader's with the weight of ten stories.
-- mcp: Mean conditional probability: the mean of P(class | reader) over the story's classes.
-- log_jcp: Joint conditional probability, as ln of the product of P(class | reader) / P(class | average reader).
-- rarest_class: The least P(class | reader) among the story's classes.
-- click_log_jcp: ln of the product of P(class | clicked) / P(class | shown), over all readers.
-- interest_trend: The reader's interest in each class times its reads in the last six hours, averaged.
-- @cache
with classes as (
    select article_id, class from stored_article_classes
),

long_reads as (
    select * from profile_reads
),

usual as (
    select classes.class, sum(a.share) as share
    from stored_average_reader as a
    inner join classes on a.article_id = classes.article_id
    group by all
),

sizes as (
    select profile_id, count(*) as stories from long_reads
    group by all
),

class_reads as (
    select r.profile_id, classes.class, count(*) as stories
    from long_reads as r
    inner join classes on r.article_id = classes.article_id
    group by all
),

classed as (
    select e.example_id, p.profile_id, classes.class, date_trunc('hour', e.counted_at) as hour_at
    from examples as e
    inner join list_profiles as p on e.group_id = p.group_id
    inner join classes on e.article_id = classes.article_id
),

moments as (
    select distinct class, hour_at from classed
),

trends as (
    select
        m.*,
        coalesce(latest.log_lift, 0) as log_lift,
        coalesce(latest.reads_6h, 0) as trend,
        greatest(usual.share, 0.0001) as usual_share
    from moments as m
    asof left join class_counters as latest on m.class = latest.class and m.hour_at >= latest.counted_at
    left join usual on m.class = usual.class
),

by_class as (
    select c.example_id, t.*, (coalesce(r.stories, 0) + 10 * t.usual_share) / (coalesce(sizes.stories, 0) + 10) as share
    from classed as c
    inner join trends as t on c.class = t.class and c.hour_at = t.hour_at
    left join sizes on c.profile_id = sizes.profile_id
    left join class_reads as r on c.profile_id = r.profile_id and c.class = r.class
)

select
    example_id,
    avg(share)::float as mcp,
    round(sum(ln(share / usual_share)), 9)::float as log_jcp,
    min(share)::float as rarest_class,
    round(sum(log_lift), 9)::float as click_log_jcp,
    avg(share / usual_share * (trend + 1))::float as interest_trend
from by_class
group by all
