-- For each reader, the times before which the list $1 may know what they were shown, and how it turned out.
-- This restates the protocol apart from `facts`, so that it also tests that view and any override of it.
with target as (
    select
        l.occurred_at,
        l.fold,
        s.replay,
        s.test_from,
        case
            when s.replay = 'live' then l.occurred_at
            when l.occurred_at >= s.test_from then s.test_from
            else s.test_from - to_seconds(ceil(epoch(s.test_from - l.occurred_at) / s.block_seconds) * s.block_seconds)
        end as released_at
    from real_lists as l
    cross join settings as s
    where l.group_id = $1
),

-- With no times, a training list may know all of the other folds' training rows.
other_folds as (
    select r.user_id from audit_readers as r
    inner join target on target.fold > 0
    anti join real_lists as l on r.user_id = l.user_id and target.fold = l.fold
),

-- Null is for the lists with no reader.
everyone as (
    select user_id from audit_readers
    union all
    select null
)

select
    r.user_id,
    case when other_folds.user_id is null then t.released_at else t.test_from end as outcomes_until,
    case when t.replay = 'frozen' then outcomes_until else t.occurred_at end as shown_until
from everyone as r
cross join target as t
left join other_folds on r.user_id = other_folds.user_id
