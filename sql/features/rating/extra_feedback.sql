-- One row is an example's value in a further feedback column of the data. Each column becomes a feature of its set.
-- Measures of a visit have long tails, so they are given as the signed log of 1 + their size.
-- feature: The column's name in the data.
with visits as (
    select
        e.example_id,
        unnest(['explicit', 'implicit']) as feature_set,
        unnest([r.explicit_feedback, r.implicit_feedback]) as feedback
    from examples as e
    inner join ratings as r on e.example_id = r.rating_id
),

entries as (
    select example_id, feature_set, unnest(map_entries(feedback), recursive := true) from visits
)

select
    example_id,
    feature_set,
    key as feature,
    case when feature_set = 'implicit' then sign(value) * ln(1 + abs(value)) else value end as value
from entries
where isfinite(value)
