-- The time from which `changed_rows` can change what was known. A login gives a cookie's earlier rows to a reader,
-- but that is known only from the login on, unless either of them is a bot.
with changes as (
    select
        case
            when count(*) = 2 and count(distinct r.own_hash) = 1 and count(b.user_id) = 0 then min(r.linked_at)
            else min(r.occurred_at)
        end as known_at
    from changed_rows as r
    left join stored_bots as b on r.user_id = b.user_id
    group by r.name, r.row_id
)

select min(known_at) from changes
