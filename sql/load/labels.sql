-- What a blank in each file's column of clicks means. It is no click in a file that has labels, and in all files if
-- none ever writes no. There are no rows if no file has a blank.
with files as (
    select source_id, count(logged_click) > 0 as has_labels, bool_and(logged_click) as has_only_clicks
    from load_rows
    where (select bool_or(r.is_click_blank) from load_rows as r)
    group by all
)

select source_id, has_labels, has_labels or bool_and(has_only_clicks) over () as is_blank_no
from files
