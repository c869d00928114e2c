-- One row is an example, with the reader's other answers on that visit. They exist only after reading.
-- An excess is how far earlier ratings lay above the mean of their own `relevant` and `novelty`, shrunk towards 0.
-- answered: The mean of the answers on relevance and novelty.
-- relevant_effect: How the reader rated stories that they found this relevant.
-- novelty_effect: How the reader rated stories that they found this novel.
-- reader_excess: How far the reader rates above their answers.
-- reader_slack: How far the reader's ratings usually lie from their answers, either way.
-- excess_1: How far the reader's latest rating lay above their answers.
-- excess_5: How far the reader's latest 5 ratings lay above their answers.
-- excess_20: How far the reader's latest 20 ratings lay above their answers.
-- pair_excess: How far the reader rated above this pair of answers on relevance and novelty.
-- pair_lately: How far the reader rated above this pair of answers, within their latest 40 ratings.
-- verdict_excess: How far the reader rated above their answers, given this readability and authority.
-- class_excess: How far the reader rated above their answers in the story's classes.
-- @set explicit
with timeline as (
    select * from rating_timeline
),

timeline_classes as (
    select moment_id, unnest(classes) as class from timeline
),

visits as (
    select
        t.*,
        r.relevant,
        r.novelty,
        r.readability,
        r.authority,
        list_avg([r.relevant, r.novelty]) as answered,
        (t.rating - answered)::float as excess
    from timeline as t
    inner join ratings as r on t.rating_id = r.rating_id
),

by_class as (
    select v.moment_id, (coalesce(sum(v.excess) over own, 0) / (count(v.excess) over own + 5))::float as excess
    from visits as v
    inner join timeline_classes as c on v.moment_id = c.moment_id
    window own as (partition by v.user_id, c.class order by v.moment_id rows unbounded preceding)
),

by_moment as (
    select moment_id, avg(excess) as class_excess from by_class
    group by all
),

joined as (
    select visits.*, m.class_excess
    from visits
    left join by_moment as m on visits.moment_id = m.moment_id
)

select
    example_id,
    relevant,
    novelty,
    readability,
    authority,
    answered,
    coalesce(sum(residual) filter (relevant is not null) over as_relevant, 0)
    / (count(residual) over as_relevant + 2) as relevant_effect,
    coalesce(sum(residual) filter (novelty is not null) over as_novel, 0)
    / (count(residual) over as_novel + 2) as novelty_effect,
    coalesce(sum(excess) over ever, 0) / (count(excess) over ever + 2) as reader_excess,
    avg(abs(excess)) over ever as reader_slack,
    coalesce(sum(excess) over (reader range between 1 preceding and 1 preceding), 0) as excess_1,
    coalesce(sum(excess) over (reader range between 5 preceding and 1 preceding), 0) / 5 as excess_5,
    coalesce(sum(excess) over (reader range between 20 preceding and 1 preceding), 0) / 20 as excess_20,
    coalesce(sum(excess) over pair_ever, 0) / (count(excess) over pair_ever + 2) as pair_excess,
    coalesce(sum(excess) over pair_latest, 0) / (count(excess) over pair_latest + 1) as pair_lately,
    coalesce(sum(excess) over verdict, 0) / (count(excess) over verdict + 4) as verdict_excess,
    coalesce(class_excess, 0) as class_excess
from joined
window
    reader as (partition by user_id order by reader_step),
    ever as (partition by user_id order by moment_id rows between unbounded preceding and 1 preceding),
    pair as (partition by user_id, relevant, novelty),
    pair_ever as (pair order by moment_id rows between unbounded preceding and 1 preceding),
    pair_latest as (pair order by reader_step range between 40 preceding and 1 preceding),
    as_relevant as (partition by user_id, relevant order by moment_id rows unbounded preceding),
    as_novel as (partition by user_id, novelty order by moment_id rows unbounded preceding),
    verdict as (partition by user_id, readability, authority order by moment_id rows unbounded preceding)
qualify example_id is not null
