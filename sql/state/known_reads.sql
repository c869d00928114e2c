-- One row is a reader's first known read of a story, by an event, click or rating. These are readers' histories.
-- read_at: When a running site would have learnt of it.
-- is_counted: Whether it may add to popularity: the reader was not yet a known bot, nor had a cookie counted it.
-- previous_id: The story that the reader read before this one; `second_id` and `third_id` are those before that.
-- second_id: The story two reads back.
-- third_id: The story three reads back.
-- move_from_id: `previous_id`, if it was read from a second to 30 minutes before: the page that they moved on from.
-- @stored by reader
-- @parts user_id
with firsts as (
    select
        user_id,
        article_id,
        min(known_at) as known_at,
        min(due_at) as read_at,
        not bool_and(is_from_bot and coalesce(flagged_at <= due_at, true))
        and coalesce(min(known_at) filter (kind != 'linked') = min(known_at), false) as is_counted,
        coalesce(min(flagged_at), timestamp '9999-01-01') as counts_until
    from facts
    where kind in ('rating', 'read', 'strong', 'click', 'history', 'linked')
    group by all
)

select
    *,
    row_number() over in_order as read_number,
    lag(article_id) over in_order as previous_id,
    lag(article_id, 2) over in_order as second_id,
    lag(article_id, 3) over in_order as third_id,
    case when epoch(read_at - lag(read_at) over in_order) between 1 and 1800 then previous_id end as move_from_id
from firsts
window in_order as (partition by user_id order by known_at, read_at, article_id)
