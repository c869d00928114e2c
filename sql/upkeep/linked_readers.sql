-- Both ends of each login that has one end among the touched readers.
with logins as (
    select user_id, cookie_id from raw_events
    where linked_at is not null
    union
    select user_id, cookie_id from raw_ratings
    where linked_at is not null
    union
    select user_id, cookie_id from raw_impressions
    where linked_at is not null
)

select unnest([logins.user_id, logins.cookie_id]) as user_id
from logins
where
    logins.user_id in (select t.user_id from touched_readers as t)
    or logins.cookie_id in (select t.user_id from touched_readers as t)
