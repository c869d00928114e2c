-- One row is a story that a reader opened at some time before the logs: it is in a history of theirs with no dates.
-- @stored by reader
select distinct user_id, article_id
from histories
where read_at is null
