-- One row is the first time that a reader opened a story from a placement that the log names.
-- placement: The widget or send, in lower case.
with opened as (
    select user_id, article_id, placement, occurred_at from events
    where placement is not null
    union all
    select user_id, article_id, placement, coalesce(clicked_at, shown_at) from impressions
    where placement is not null and is_clicked and is_shown is not false
)

select user_id, article_id, lower(placement) as placement, min(occurred_at) as read_at
from opened
group by all
