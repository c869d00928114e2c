-- The five stories that held readers longest in all.
select left(coalesce(title, article_id), 200) as story, timed_reads, engaged_seconds / 3600 as hours, median_seconds
from story_engagement
order by engaged_seconds desc, article_id asc
limit 5
