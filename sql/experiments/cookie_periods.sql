-- One row is a period in which a cookie stands for a reader: from their login on it until the next reader's.
-- The time before its first login is the first reader's too, as it is in the logs.
-- held_from: The start of the period.
-- held_until: Its end, which is not part of it.
with moments as (
    select cookie_id, logged_in_at, max(user_id) as user_id from logins
    group by all
),

changes as (
    select cookie_id, logged_in_at, user_id, lag(user_id) over by_time as earlier_user_id
    from moments
    window by_time as (partition by cookie_id order by logged_in_at)
)

select
    cookie_id,
    user_id,
    case when earlier_user_id is null then timestamp '0001-01-01' else logged_in_at end as held_from,
    lead(logged_in_at, 1, timestamp '9999-01-01') over (partition by cookie_id order by logged_in_at) as held_until
from changes
where user_id is distinct from earlier_user_id
