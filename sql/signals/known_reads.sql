-- One row is a reader's first known read of a story, by an event, click or rating.
-- read_at: When a running site would have learnt of it.
-- @cache
-- @parts user_id
-- @tasks click topn
with firsts as (
    select
        user_id,
        article_id,
        min(known_at) as known_at,
        min(due_at) as read_at,
        bool_and(is_from_bot) as is_from_bot
    from facts
    where kind in ('rating', 'read', 'strong', 'click', 'history')
    group by all
)

select
    *,
    row_number() over (partition by user_id order by known_at, read_at, article_id) as read_number
from firsts
