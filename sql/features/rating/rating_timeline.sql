-- One row is a moment: a rating becoming known, or an example being scored. Only the former has a `rating`.
-- At equal times examples come first, so a window over earlier moments holds exactly what an example may know.
-- Whatever is summed is first cut to single precision: the sums are then exact, in whichever order they are taken.
-- moment_id: The moment's place in time.
-- example_id: The example; null for a rating becoming known.
-- rating_id: The visit that the moment is about. A candidate for `recommend` matches no rating.
-- known_at: When the rating becomes known; for an example, its own time.
-- reader_step: How many of the reader's ratings were known before.
-- overall_mean: The mean of all ratings known before.
-- reader_mean: The mean of the reader's ratings known before, shrunk towards `overall_mean`.
-- residual: The rating minus `reader_mean`.
-- classes: The publisher's for the story, and the reader's for the visit.
-- pause: The log of 1 + the seconds since the reader's latest known rating, up to half an hour.
-- @cache
with moments as (
    select fact_id as rating_id, user_id, article_id, occurred_at, known_at, value::float as rating
    from facts
    where kind = 'rating'
    union all by name
    select e.example_id, e.example_id as rating_id, e.user_id, e.article_id, e.occurred_at, e.occurred_at as known_at
    from examples as e
    where not (select r.is_ranking from task_rules as r inner join settings using (task))
),

ordered as (
    select
        *,
        row_number() over in_time as moment_id,
        sum(rating) over in_time / nullif(count(rating) over in_time, 0) as overall_mean
    from moments
    window in_time as (
        order by known_at, example_id nulls last, occurred_at, rating_id
        rows between unbounded preceding and 1 preceding
    )
),

by_reader as (
    select
        *,
        count(rating) over reader as reader_step,
        epoch(occurred_at - max(occurred_at) filter (rating is not null) over reader) as seconds,
        (coalesce(sum(rating) over reader, 0) + 3 * overall_mean) / (count(rating) over reader + 3) as reader_mean
    from ordered
    window reader as (partition by user_id order by moment_id rows between unbounded preceding and 1 preceding)
),

published as (
    select article_id, list(class) as classes from stored_article_classes
    group by all
),

typed as (
    select rating_id, list(class) as classes from rating_classes
    group by all
)

select
    m.moment_id,
    m.example_id,
    m.rating_id,
    m.user_id,
    m.article_id,
    stories.source,
    m.occurred_at,
    m.known_at,
    m.rating,
    m.reader_step,
    m.overall_mean,
    m.reader_mean,
    (m.rating - coalesce(m.reader_mean, m.rating))::float as residual,
    ln(1 + least(greatest(coalesce(m.seconds, 1800), 0), 1800))::float as pause,
    list_distinct(list_concat(published.classes, typed.classes)) as classes
from by_reader as m
left join stored_story_basics as stories on m.article_id = stories.article_id
left join published on m.article_id = published.article_id
left join typed on m.rating_id = typed.rating_id
