-- Note that source $1 has these rows of the table $2 too, as runs of consecutive ids.
insert into repeated_rows
with repeated as (
    select distinct stored_id from load_verdicts
    where is_repeated
),

numbered as (
    select stored_id, stored_id - row_number() over (order by stored_id) as run from repeated
)

select $1, $2, min(stored_id), max(stored_id)
from numbered
group by run
