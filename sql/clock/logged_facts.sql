-- One row is something that happened, and when a running site would learn of it. Features read `facts` instead.
-- kind: rating, read, strong, shown, click, settled (a shown story's outcome is in), or history (a dated entry).
-- value: The rating; for shown, click and settled, the story's share of its list; else 1.
-- due_at: When a running site would know it. A click with no time of its own takes five minutes.
-- @optional cookie_id linked_at
select
    'rating' as kind,
    rating_id as fact_id,
    user_id,
    article_id,
    rating as value,
    clock_at as occurred_at,
    clock_at as due_at,
    false as is_on_story_page,
    cookie_id,
    linked_at
from ratings
union all
select
    case when is_strong then 'strong' else 'read' end, event_id, user_id, article_id, 1,
    clock_at, clock_at, false, cookie_id, linked_at
from events
union all
-- These three share no CTE, since DuckDB would copy it whole.
select
    'shown', shown_id, user_id, article_id, 1 / list_size,
    clock_at, clock_at, page_article_id is not null, cookie_id, linked_at
from impressions
where is_shown is not false
union all
select
    'click', shown_id, user_id, article_id, 1 / list_size,
    coalesce(clicked_at, clock_at), coalesce(clicked_at, clock_at + interval 5 minute), page_article_id is not null,
    cookie_id, linked_at
from impressions
where is_clicked and is_shown is not false
union all
select
    'settled', shown_id, user_id, article_id, 1 / list_size,
    clock_at, least(clicked_at, clock_at + interval 5 minute), page_article_id is not null, cookie_id, linked_at
from impressions
where is_clicked is not null and is_shown is not false
union all
select 'history', entry_id, user_id, article_id, 1, read_at, read_at, false, null, null
from histories
where read_at is not null
