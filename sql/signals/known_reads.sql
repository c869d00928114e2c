-- One row is a reader's first known read of a story, by an event, click or rating.
-- read_number: Counts the reader's reads from 1, in the order that they became known.
-- @cache
-- @tasks click topn
with firsts as (
    select
        user_id,
        article_id,
        min(known_at) as known_at,
        arg_min(occurred_at, (known_at, occurred_at)) as read_at,
        bool_and(is_from_bot) as is_from_bot
    from facts
    where kind in ('rating', 'read', 'strong', 'click', 'history')
    group by all
)

select
    *,
    row_number() over (partition by user_id order by known_at, read_at, article_id) as read_number
from firsts
