-- One row: the time that the logs cover. Null if they have no times.
-- first_at: The earliest read, rating or impression.
-- last_at: The latest one: the time that the data runs to.
with moments as (
    select rated_at as occurred_at from ratings
    union all
    select occurred_at from events
    union all
    select greatest(shown_at, clicked_at) from impressions
    union all
    select read_at from histories
)

select min(occurred_at) as first_at, max(occurred_at) as last_at
from moments
