-- One row is a story that is known to have been shown or read.
-- counted_at: The end of the minute in which that first became known.
-- @cache
select c.article_id, min(c.first_at) as counted_at
from stored_story_day_counts as c
where c.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
group by all
