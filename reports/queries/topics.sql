-- The likeliest words of each topic, and how many stories it is the largest topic of.
select topic, words, stories
from topics
where run_id = $run_id
order by stories desc, topic asc
