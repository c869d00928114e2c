-- The records of source $1, how many other files may hold some of them, and the period to compare.
-- An earlier version of the file is compared whole.
with others as (
    select
        other.first_at,
        other.last_at,
        own.path = other.path as is_version
    from sources as own
    inner join sources as other on own.kind = other.kind and own.source_id != other.source_id
    where
        own.source_id = $1
        and coalesce(own.first_at <= other.last_at and other.first_at <= own.last_at, true)
)

select
    any_value(own.records) as records,
    count(others.is_version) as rivals,
    least(min(own.first_at), min(others.first_at) filter (others.is_version)) as first_at,
    greatest(max(own.last_at), max(others.last_at) filter (others.is_version)) as last_at
from sources as own
left join others on true
where own.source_id = $1
