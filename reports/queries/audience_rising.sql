-- The five stories that are most surely above what was expected of them.
select
    left(coalesce(title, article_id), 200) as story,
    date_diff('hour', since, until) as hours,
    until,
    age_hours,
    reads,
    expected_reads,
    is_rising,
    count_if(is_rising) over () as rising
from trending_stories
order by rank
limit 5
