-- One row is something that happened, and when a running site would learn of it. Features read `facts` instead.
-- kind: rating, read, strong, shown, click, settled (a shown story's outcome is in), or history (a dated entry).
-- value: The rating; for shown, click and settled, the story's share of its list; else 1.
-- due_at: When a running site would know it. A click with no time of its own takes five minutes.
with shown as not materialized (
    select
        shown_id,
        user_id,
        article_id,
        clock_at,
        is_clicked,
        clicked_at,
        page_article_id is not null as is_on_story_page,
        1 / list_size as share,
        clock_at + interval 5 minute as waited_at
    from impressions
)

select
    'rating' as kind,
    rating_id as fact_id,
    user_id,
    article_id,
    rating as value,
    clock_at as occurred_at,
    clock_at as due_at,
    false as is_on_story_page
from ratings
union all
select case when is_strong then 'strong' else 'read' end, event_id, user_id, article_id, 1, clock_at, clock_at, false
from events
union all
select 'shown', shown_id, user_id, article_id, share, clock_at, clock_at, is_on_story_page
from shown
union all
select
    'click', shown_id, user_id, article_id, share,
    coalesce(clicked_at, clock_at), coalesce(clicked_at, waited_at), is_on_story_page
from shown
where is_clicked
union all
select 'settled', shown_id, user_id, article_id, share, clock_at, least(clicked_at, waited_at), is_on_story_page
from shown
where is_clicked is not null
union all
select 'history', entry_id, user_id, article_id, 1, read_at, read_at, false
from histories
where read_at is not null
