-- Five stories that are clicked well and shown little, the surest first.
select
    left(coalesce(title, article_id), 200) as story,
    recent_shown,
    shown,
    clicks,
    lift,
    low,
    high,
    count(*) over () as deserving
from story_click_rates
where deserves_more
order by low desc, article_id asc
limit 5
