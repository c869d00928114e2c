-- The eight heaviest words of each topic.
select topic, list(word order by position)[:8] as words
from topic_words
where run_id = $run_id
group by topic
order by topic
