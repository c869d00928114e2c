-- One row is an example's value in a further feedback column of the data. Each column becomes a feature of its set.
-- Measures of a visit have long tails, so they are given as the signed log of 1 + their size.
-- feature: The column's name in the data.
-- @tasks rating
with entries as (
    select e.example_id, 'explicit' as feature_set, unnest(map_entries(r.explicit_feedback), recursive := true)
    from examples as e
    inner join ratings as r on e.example_id = r.rating_id
    union all
    select e.example_id, 'implicit', unnest(map_entries(r.implicit_feedback), recursive := true)
    from examples as e
    inner join ratings as r on e.example_id = r.rating_id
)

select
    example_id,
    feature_set,
    key as feature,
    case when feature_set = 'implicit' then sign(value) * ln(1 + abs(value)) else value end as value
from entries
where isfinite(value)
