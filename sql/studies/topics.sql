-- One row is an LDA topic of a `study reads` run.
-- words: Its likeliest words, in order.
-- stories: How many stories it is the largest topic of.
with named as (
    select run_id, topic, string_agg(word, ', ' order by position) as words
    from topic_words
    group by all
),

largest as (
    select run_id, article_id, first(topic order by share desc, topic asc) as topic
    from story_topics
    group by all
)

select
    named.run_id,
    named.topic,
    named.words,
    count(largest.article_id) as stories
from named
left join largest on named.run_id = largest.run_id and named.topic = largest.topic
group by all
