-- The `extra` of each row of `load_versions`. A column that its file lacked comes from the version before.
with several as (
    select * from load_versions
),

names as (
    select distinct id, unnest(list_filter(given, lambda name: name like 'extra.%')) as name from several
),

carried as (
    select
        v.row_id,
        names.name[length('extra.') + 1:] as key,
        (last_value(case when names.name in v.given then [v.extra[key]] end ignore nulls) over so_far)[1] as value
    from several as v
    left join names on v.id = names.id
    window so_far as (partition by v.id, names.name order by v.version rows unbounded preceding)
)

select row_id, map_from_entries(list(struct_pack(key, value) order by key) filter (value is not null)) as extra
from carried
group by row_id
