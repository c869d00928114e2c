-- One row is P(class | rating), as in equation 4 of the ratings paper: over all kept ratings, unsmoothed.
-- n: How many ratings of this value have the class.
-- probability: Their share of all ratings of this value.
with totals as (
    select rating, count(*) as n from paper_rows
    group by all
),

counts as (
    select class, rating, count(*) as n from paper_tokens
    group by all
)

select counts.class, counts.rating, counts.n, counts.n / totals.n as probability
from counts
inner join totals on counts.rating = totals.rating
