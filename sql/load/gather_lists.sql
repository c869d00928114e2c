-- The loose rows as raw impressions of source $2, numbered from $1.
-- A list is one reader's rows with one impression id or, where there is none, with one time.
-- In a file that marks any click, a blank means no click.
with listed as (
    select
        * replace (
            min(shown_at) over list as shown_at,
            -- A click dated before its list would be known when the list is scored.
            case when clicked_at >= min(shown_at) over list then clicked_at end as clicked_at,
            row_number() over (list order by position, line) as position,
            case
                when (select bool_or(l.is_clicked is not null or l.clicked_at is not null) from loose_rows as l)
                    then coalesce(is_clicked, clicked_at is not null)
            end as is_clicked
        ),
        min(line) over list as first_line,
        count(*) over list as list_size
    from loose_rows
    window list as (partition by user_id, impression_id, case when impression_id is null then shown_at end)
)

select
    * exclude (first_line),  -- noqa: AM04
    $1 - 1 + row_number() over (order by first_line, position) as row_id,
    row_id - position + 1 as group_id,
    $2 as source_id
from listed
order by row_id
