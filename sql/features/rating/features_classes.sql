-- One row is an example, with how its classes were rated before. An effect is a shrunken mean of residuals.
-- class_count: How many classes the story has.
-- count_effect: How the reader rated stories with that many classes.
-- count_surplus: The number of classes, minus the reader's usual.
-- class_effect: How all readers rated its classes.
-- reader_effect: How the reader rated its classes.
-- reader_effect_min: How the reader rated their least liked of its classes.
-- reader_effect_max: How the reader rated their best liked of its classes.
-- reader_effect_sum: How the reader rated its classes, added up.
-- reader_level: How the reader rated its classes, against the mean of all readers.
-- reader_lift: How the reader rated its classes, against their latest 10 ratings at the time.
-- reader_class_ratings: How often the reader has rated its classes (log).
-- explained_1: How much of the reader's latest rating was down to its classes.
-- explained_3: How much of the reader's latest 3 ratings was down to their classes.
-- explained_10: How much of the reader's latest 10 ratings was down to their classes.
-- explained_40: How much of the reader's latest 40 ratings was down to their classes.
-- explained_feed: How much of the reader's ratings of the feed was down to their classes.
-- explained_story: How much of the story's ratings was down to their classes.
-- @set topics
with timeline as (
    select * from rating_timeline
),

timeline_classes as (
    select moment_id, unnest(classes) as class from timeline
),

moments as (
    select
        *,
        (rating - overall_mean)::float as level,
        (residual - coalesce(sum(residual) over latest, 0) / 15)::float as lift
    from timeline
    window latest as (partition by user_id order by reader_step range between 10 preceding and 1 preceding)
),

by_class as (
    select
        m.moment_id,
        (coalesce(sum(m.residual) over everyone, 0) / (count(m.residual) over everyone + 8))::float as shared,
        (coalesce(sum(m.residual) over own, 0) / (count(m.residual) over own + 3))::float as effect,
        (coalesce(sum(m.level) over own, 0) / (count(m.residual) over own + 1))::float as level,
        (coalesce(sum(m.lift) over own, 0) / (count(m.residual) over own + 3))::float as lift,
        ln(1 + count(m.residual) over own)::float as ratings
    from moments as m
    inner join timeline_classes as c on m.moment_id = c.moment_id
    window
        everyone as (partition by c.class order by m.moment_id rows between unbounded preceding and 1 preceding),
        own as (partition by m.user_id, c.class order by m.moment_id rows between unbounded preceding and 1 preceding)
),

by_moment as (
    select
        moment_id,
        count(*) as class_count,
        avg(shared) as class_effect,
        avg(effect) as reader_effect,
        min(effect) as reader_effect_min,
        max(effect) as reader_effect_max,
        sum(effect) as reader_effect_sum,
        avg(level) as reader_level,
        sum(lift) as reader_lift,
        avg(ratings) as reader_class_ratings
    from by_class
    group by all
),

joined as (
    select
        t.*,
        m.* exclude (moment_id),  -- noqa: RF02
        case when t.rating is not null then m.reader_effect::float end as explained,
        case when t.rating is not null then m.class_count end as known_count
    from moments as t
    left join by_moment as m on t.moment_id = m.moment_id
)

select
    example_id,
    coalesce(columns('^(class_|reader_(effect|level|lift|class))'), 0),
    coalesce(sum(residual) filter (class_count > 0) over alike, 0) / (count(residual) over alike + 5) as count_effect,
    coalesce(class_count - avg(known_count) over ever, 0) as count_surplus,
    coalesce(sum(explained) over (reader range between 1 preceding and 1 preceding), 0) as explained_1,
    coalesce(sum(explained) over (reader range between 3 preceding and 1 preceding), 0) / 3 as explained_3,
    coalesce(sum(explained) over (reader range between 10 preceding and 1 preceding), 0) / 10 as explained_10,
    coalesce(sum(explained) over (reader range between 40 preceding and 1 preceding), 0) / 40 as explained_40,
    coalesce(sum(explained) over feed, 0) / (count(residual) over feed + 5) as explained_feed,
    coalesce(sum(explained) over story, 0) / (count(residual) over story + 3) as explained_story
from joined
window
    reader as (partition by user_id order by reader_step),
    ever as (partition by user_id order by moment_id rows between unbounded preceding and 1 preceding),
    alike as (partition by user_id, class_count order by moment_id rows unbounded preceding),
    feed as (partition by user_id, source order by moment_id rows between unbounded preceding and 1 preceding),
    story as (partition by article_id order by moment_id rows between unbounded preceding and 1 preceding)
qualify example_id is not null
