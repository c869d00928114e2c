-- The rows of `story_heat` that stood at some time between the first and the last of the current lists.
-- kind: As in `crowd_counts`.
-- minute: Minutes since 1970.
-- total: The count with no decay.
-- @tasks click topn
with span as (
    select
        epoch_us(min(occurred_at)) // 60000000 - 5 as first_minute,
        epoch_us(max(occurred_at)) // 60000000 as last_minute
    from lists
)

select h.*  -- noqa: AM04
from story_heat as h
cross join span
where h.minute <= span.last_minute and coalesce(h.next_minute > span.first_minute, true)
