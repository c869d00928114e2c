-- One row is a rating.
-- @cache
select rating_id as example_id, rating_id as group_id, article_id, rating as label
from ratings
