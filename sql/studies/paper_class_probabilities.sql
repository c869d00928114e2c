-- One row is P(class | rating), as in equation 4 of the ratings paper: over all kept ratings, unsmoothed.
-- n: How many ratings of this value have the class.
-- probability: Their share of all kept ratings of this value.
with tokens as (
    select *, class = min(class) over (partition by class_list_id, rating) as is_first from paper_tokens
)

select
    class,
    rating,
    sum(n)::bigint as n,
    sum(n) / sum(sum(n * is_first::integer)) over (partition by rating) as probability
from tokens
group by class, rating
