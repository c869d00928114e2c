-- Whether each incoming row of a story or reader is stored already: a stored row has the same columns and values.
-- It is a new version all the same if it changes what stands now, as when a headline is changed back.
with incoming as (
    select *, list_transform(given, lambda field: said[field]) as own from load_incoming
),

stored as (
    select *, list_transform(given, lambda field: said[field]) as own from load_stored
    where name in (select load_incoming.name from load_incoming)
),

copies as (
    select
        i.row_id,
        max(s.row_id) as any_id,
        any_value(s.id) as id,
        max(s.row_id) filter (
            s.given = i.given and s.own is not distinct from i.own
            and (s.updated_at is not distinct from i.updated_at or not i.is_listed)
        ) as copy_id
    from incoming as i
    inner join stored as s
        on i.name = s.name and i.is_listed = s.is_listed and i.logged_page is not distinct from s.logged_page
    group by i.row_id
),

compared as (
    select
        i.row_id,
        bool_and(list_transform(i.given, lambda field: standing.said[field]) is not distinct from i.own) as agrees,
        bool_and(i.updated_at < standing.updated_at) as is_older
    from incoming as i
    inner join copies on i.row_id = copies.row_id and i.is_listed
    inner join load_stored as standing on copies.id = standing.id and standing.is_current
    group by i.row_id
)

select
    i.row_id,
    i.name as record,
    coalesce(copies.copy_id, copies.any_id) as stored_id,
    copies.copy_id is not null
    and (
        not i.is_listed
        or compared.is_older is true
        or last_value(compared.agrees) over story is not false
    ) as is_repeated
from incoming as i
left join copies on i.row_id = copies.row_id
left join compared on i.row_id = compared.row_id
window story as (
    partition by i.name order by i.updated_at nulls first, i.row_id
    rows between unbounded preceding and unbounded following
)
