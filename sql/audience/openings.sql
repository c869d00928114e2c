-- One row is a log's record of a reader opening a story, for the first time or again. Two logs may record the same one.
-- log: The kind of log: events, ratings, impressions or histories.
-- opened_at: When (UTC); null if the log has no times.
select
    case when event_id > 0 then 'events' else 'ratings' end as log,
    user_id,
    article_id,
    occurred_at as opened_at,
    read_seconds
from events
union all
select 'ratings', user_id, article_id, rated_at, coalesce(read_seconds, page_ms / 1000) from ratings
union all
select 'impressions', user_id, article_id, coalesce(clicked_at, shown_at), null from impressions
where is_clicked and is_shown is not false
union all
select 'histories', user_id, article_id, read_at, read_seconds from histories
where read_at is not null
