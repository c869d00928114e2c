-- The other end of each login that has one end among the touched readers, unless it is touched from as early.
select ends.other_id as user_id, one.since
from login_ends as ends
inner join touched_readers as one on ends.one_id = one.user_id
left join touched_readers as other on ends.other_id = other.user_id
where (other.since <= one.since) is not true
