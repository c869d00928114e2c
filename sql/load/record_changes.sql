-- What source $1 does to the records that stood before it: new, replaced, unchanged, removed.
with compared as (
    select
        any_value(content) filter (source_id = $1) as latest,
        arg_max(content, source_id) filter (source_id < $1) as earlier,
        bool_and(revised_by is not null) as is_revised
    from standing
    where coalesce(revised_by = $1, true)
    group by user_id, occurred_at, subject, repeat
)

select
    count(*) filter (earlier is null) as n_new,
    count(*) filter (earlier != latest) as n_replaced,
    count(*) filter (earlier = latest) as n_unchanged,
    count(*) filter (is_revised) as n_removed
from compared
