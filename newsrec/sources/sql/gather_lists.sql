-- The loose rows as raw impressions of source $2, numbered from $1.
-- A list is one reader's rows with one impression id or, where there is none, with one time.
-- In a file that marks any click, a blank means no click.
with labels as (
    select bool_or(is_clicked is not null or clicked_at is not null) as has_any from loose_rows
),

listed as (
    select
        * replace (
            min(shown_at) over list as shown_at,
            row_number() over (list order by position, line) as position
        ),
        min(line) over list as first_line,
        count(*) over list as list_size
    from loose_rows
    window list as (partition by user_id, impression_id, case when impression_id is null then shown_at end)
)

select
    listed.* exclude (first_line, is_clicked),
    $1 - 1 + row_number() over (order by listed.first_line, listed.position) as row_id,
    row_id - listed.position + 1 as group_id,
    $2 as source_id,
    case when labels.has_any then coalesce(listed.is_clicked, listed.clicked_at is not null) end as is_clicked
from listed
cross join labels
order by row_id
