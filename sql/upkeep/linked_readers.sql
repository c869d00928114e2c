-- The other end of each login that has one end among the touched readers, unless it is touched from as early.
with logins as (
    select user_id, cookie_id from raw_events
    where linked_at is not null
    union
    select user_id, cookie_id from raw_ratings
    where linked_at is not null
    union
    select user_id, cookie_id from raw_impressions
    where linked_at is not null
),

ends as (
    select unnest([user_id, cookie_id]) as one_id, unnest([cookie_id, user_id]) as other_id from logins
)

select ends.other_id as user_id, one.since
from ends
inner join touched_readers as one on ends.one_id = one.user_id
left join touched_readers as other on ends.other_id = other.user_id
where (other.since <= one.since) is not true
