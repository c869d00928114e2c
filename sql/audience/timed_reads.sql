-- One row is a person and a story that they were timed on. Bots are left out.
-- read_seconds: Over all their visits to it. A visit counts for at most half an hour, as a page may be left open.
-- @cache
with visits as (
    select user_id, article_id, least(max(read_seconds), 1800) as read_seconds
    from openings
    where read_seconds >= 0
    group by user_id, article_id, opened_at
)

select v.user_id, v.article_id, sum(v.read_seconds) as read_seconds
from visits as v
anti join bots on v.user_id = bots.user_id
group by v.user_id, v.article_id
