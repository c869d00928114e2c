-- One row is an example, with what earlier ratings say of its reader, story and feed.
-- An effect is a mean of residuals (a rating minus its reader's mean at the time), shrunk towards 0.
-- reader_mean: The reader's mean rating.
-- reader_ratings: How many ratings the reader has given (log).
-- reader_spread: How far the reader's ratings usually lie from their mean.
-- last_rating: The reader's latest rating.
-- last_1: How far the reader's latest rating lay above their mean.
-- last_3: How far the reader's latest 3 ratings lay above their mean.
-- last_10: How far the reader's latest 10 ratings lay above their mean.
-- last_40: How far the reader's latest 40 ratings lay above their mean.
-- story_effect: How other readers rated the story.
-- story_ratings: How many ratings the story has (log).
-- feed_effect: How all readers rated the feed.
-- feed_ratings: How many ratings the feed has (log).
-- reader_feed_effect: How the reader rated the feed.
-- reader_feed_level: How the reader rated the feed, against the mean of all readers.
-- reader_feed_spread: How far the reader's ratings of the feed lie from the reader's mean.
-- reader_feed_ratings: How often the reader has rated the feed (log).
-- reader_feed_lately: How the reader rated the feed within their latest 20 ratings.
-- reader_feed_run: How many of the reader's latest 20 ratings were of the feed.
-- @set history
select
    example_id,
    reader_mean,
    ln(1 + reader_step) as reader_ratings,
    avg(abs(residual)) over reader as reader_spread,
    avg(rating) over latest_1 as last_rating,
    coalesce(sum(residual) over latest_1, 0) as last_1,
    coalesce(sum(residual) over (by_reader range between 3 preceding and 1 preceding), 0) / 3 as last_3,
    coalesce(sum(residual) over (by_reader range between 10 preceding and 1 preceding), 0) / 10 as last_10,
    coalesce(sum(residual) over (by_reader range between 40 preceding and 1 preceding), 0) / 40 as last_40,
    coalesce(sum(residual) over story, 0) / (count(residual) over story + 3) as story_effect,
    ln(1 + count(residual) over story) as story_ratings,
    coalesce(sum(residual) over feed, 0) / (count(residual) over feed + 20) as feed_effect,
    ln(1 + count(residual) over feed) as feed_ratings,
    coalesce(sum(residual) over reader_feed, 0) / (count(residual) over reader_feed + 5) as reader_feed_effect,
    coalesce(sum((rating - overall_mean)::float) over reader_feed, 0)
    / (count(residual) over reader_feed + 1) as reader_feed_level,
    avg(abs(residual)) over reader_feed as reader_feed_spread,
    ln(1 + count(residual) over reader_feed) as reader_feed_ratings,
    coalesce(sum(residual) over lately, 0) / (count(residual) over lately + 2) as reader_feed_lately,
    count(residual) over lately as reader_feed_run
from rating_timeline
window
    by_reader as (partition by user_id order by reader_step),
    reader as (partition by user_id order by moment_id rows between unbounded preceding and 1 preceding),
    latest_1 as (by_reader range between 1 preceding and 1 preceding),
    story as (partition by article_id order by moment_id rows between unbounded preceding and 1 preceding),
    feed as (partition by source order by moment_id rows between unbounded preceding and 1 preceding),
    reader_feed as (partition by user_id, source order by moment_id rows between unbounded preceding and 1 preceding),
    lately as (partition by user_id, source order by reader_step range between 20 preceding and 1 preceding)
qualify example_id is not null
