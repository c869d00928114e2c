-- Rows of readers, in the form that repeated_versions.sql compares.
select
    row_id,
    source_id,
    user_id as name,
    user_id as id,
    null::varchar as logged_page,
    true as is_listed,
    is_current,
    null::timestamp as updated_at,
    given,
    map_concat(
        map(['cookie_id', 'is_crawler'], [cookie_id, is_crawler::varchar]),
        map(list_transform(map_keys(extra), lambda key: 'extra.' || key), map_values(extra))
    ) as said
from load_rows
