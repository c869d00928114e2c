-- One row is an example, with the streaks and the pace of earlier ratings.
-- A surprise is a residual minus the reader's effect for the feed. A pace is a mean `pause` before earlier ratings.
-- The example's own pause spans its visit, so it is left to the `implicit` set.
-- streakiness: How much this reader tends to carry a high or low rating into the next.
-- carry_over: The reader's latest 3 ratings, weighted by how streaky the reader is.
-- swing: How much the reader's latest 5 ratings jumped about.
-- surprise_2: How far the reader's latest 2 ratings lay above their usual for those feeds.
-- surprise_10: How far the reader's latest 10 ratings lay above their usual for those feeds.
-- story_surprise: How far others rated the story above their usual for the feed.
-- story_hours: The hours since the story's first rating (log).
-- sitting: The reader's ratings in the last three hours (log).
-- pace_1: How long the reader took before their latest rating.
-- pace_5: How long the reader took before their latest 5 ratings.
-- story_pace: How long others took before rating the story.
-- feed_pace: How long readers took before rating the feed's stories.
-- reader_feed_pace: How long the reader took before rating the feed's stories.
-- @set history
with moments as (
    select
        *,
        avg(residual) over (reader range between 1 preceding and 1 preceding) as previous,
        (residual - coalesce(sum(residual) over pair, 0) / (count(residual) over pair + 5))::float as surprise,
        case when rating is not null then pause end as known_pause,
        (known_pause - avg(known_pause) over (order by moment_id rows unbounded preceding))::float as slowness
    from rating_timeline
    window
        reader as (partition by user_id order by reader_step),
        pair as (partition by user_id, source order by moment_id rows between unbounded preceding and 1 preceding)
)

select
    example_id,
    coalesce(sum((residual * previous)::float) over ever / nullif(sum(residual * residual) over ever, 0), 0)
    * reader_step / (reader_step + 10) as streakiness,
    streakiness * coalesce(sum(residual) over (reader range between 3 preceding and 1 preceding), 0) / 3 as carry_over,
    avg(abs(residual - previous)::float) over (reader range between 5 preceding and 1 preceding) as swing,
    coalesce(sum(surprise) over (reader range between 2 preceding and 1 preceding), 0) / 2 as surprise_2,
    coalesce(sum(surprise) over (reader range between 10 preceding and 1 preceding), 0) / 10 as surprise_10,
    coalesce(sum(surprise) over story, 0) / (count(surprise) over story + 4) as story_surprise,
    ln(1 + coalesce(epoch(occurred_at - min(occurred_at) filter (rating is not null) over story), 0) / 3600)
        as story_hours,
    ln(1 + count(rating) over last_hours) as sitting,
    avg(known_pause) over (reader range between 1 preceding and 1 preceding) as pace_1,
    avg(known_pause) over (reader range between 5 preceding and 1 preceding) as pace_5,
    coalesce(sum(slowness) over story, 0) / (count(slowness) over story + 2) as story_pace,
    coalesce(sum(slowness) over feed, 0) / (count(slowness) over feed + 5) as feed_pace,
    coalesce(sum(slowness) over reader_feed, 0) / (count(slowness) over reader_feed + 5) as reader_feed_pace
from moments
window
    reader as (partition by user_id order by reader_step),
    ever as (partition by user_id order by moment_id rows between unbounded preceding and 1 preceding),
    last_hours as (
        partition by user_id order by known_at
        range between interval 3 hour preceding and interval 1 microsecond preceding
    ),
    story as (partition by article_id order by moment_id rows between unbounded preceding and 1 preceding),
    feed as (partition by source order by moment_id rows between unbounded preceding and 1 preceding),
    reader_feed as (partition by user_id, source order by moment_id rows between unbounded preceding and 1 preceding)
qualify example_id is not null
