-- How many of a file's records are new, replace stored ones, or were stored already.
with records as (
    select count(stored_id) = 0 as is_new, bool_and(is_repeated) as is_unchanged
    from load_verdicts
    group by record
)

select
    count(*) filter (is_new) as n_new,
    count(*) filter (not is_new and not is_unchanged) as n_replaced,
    count(*) filter (is_unchanged) as n_unchanged
from records
