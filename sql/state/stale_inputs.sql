-- One row is a table or view that has changed since the stored state was made from it. There are none in a file that
-- only newsrec has written to. `examples` raises `problem` as an error, rather than give rows that are out of date.
-- is_certain: False if only the checksum differs, and this DuckDB hashes in another way.
-- problem: What to tell the user.
with compared as (
    select
        coalesce(found.name, made.name) as name,
        coalesce(found.n != made.n, true) as is_resized,
        coalesce(found.checksum != made.checksum, true) as is_changed
    from input_checksums as found
    full join state_inputs as made on found.name = made.name
),

changed as (
    select name, is_resized or not bool_or(name = 'hash') over () as is_certain from compared
    where is_changed
    union all
    select view_name, true from state_versions
    where version is null
    union all
    -- CREATE OR REPLACE VIEW erases the comment.
    select c.view_name, true
    from view_catalog as c
    inner join duckdb_views() as v on c.view_name = v.view_name and not v.temporary
    where
        v.comment is null
        and v.sql != c.installed_sql
        and c.view_name in (select unnest(s.inputs) from state_versions as s)
)

select
    name,
    is_certain,
    'The stored state is out of date, as ' || name || ' has changed. Run `newsrec views refresh`.' as problem
from changed
where (select f.published_at is null from file_info as f)
