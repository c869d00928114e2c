-- Each login that gave a cookie's earlier rows to a reader, from either end.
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

select unnest([user_id, cookie_id]) as one_id, unnest([cookie_id, user_id]) as other_id from logins
