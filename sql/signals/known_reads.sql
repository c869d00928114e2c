-- One row is a reader's first known read of a story, by an event, click or rating.
-- read_at: When a running site would have learnt of it.
-- is_counted: Whether it adds to popularity: it is no bot's, and was not counted under a cookie before.
-- @cache
-- @parts user_id
-- @tasks click topn
with firsts as (
    select
        user_id,
        article_id,
        min(known_at) as known_at,
        min(due_at) as read_at,
        not bool_and(is_from_bot)
        and coalesce(min(known_at) filter (kind != 'linked') = min(known_at), false) as is_counted
    from facts
    where kind in ('rating', 'read', 'strong', 'click', 'history', 'linked')
    group by all
)

select
    *,
    row_number() over (partition by user_id order by known_at, read_at, article_id) as read_number
from firsts
