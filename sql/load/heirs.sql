-- Each row of the table $2 that a later source has too, and the first such source. It owns the row if its own goes.
with repeats as (
    select source_id, unnest(generate_series(first_row_id, last_row_id)) as row_id from repeated_rows
    where table_name = $2
)

select row_id, min(source_id) as source_id
from repeats
group by row_id
order by row_id
