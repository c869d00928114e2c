-- One row is an example with classes, and the ratings paper's JCP and MCP in their honest form: from earlier ratings,
-- smoothed, and for each possible rating rather than the example's own. On a scale other than 1 to 5, the numbers
-- stand for five even bands. P(class | rating) is shrunk towards P(class) as if by 50 more ratings.
-- Each is a share of the sum over the five, since only their ratios tell one rating from another.
-- jcp_1: The product over its classes of P(class | rating 1).
-- jcp_2: The product over its classes of P(class | rating 2).
-- jcp_3: The product over its classes of P(class | rating 3).
-- jcp_4: The product over its classes of P(class | rating 4).
-- jcp_5: The product over its classes of P(class | rating 5).
-- mcp_1: The mean over its classes of P(class | rating 1).
-- mcp_2: The mean over its classes of P(class | rating 2).
-- mcp_3: The mean over its classes of P(class | rating 3).
-- mcp_4: The mean over its classes of P(class | rating 4).
-- mcp_5: The mean over its classes of P(class | rating 5).
-- @set topics
with timeline as (
    select * from rating_timeline
),

timeline_classes as (
    select moment_id, unnest(classes) as class from timeline
),

scaled as (
    select
        moment_id,
        example_id,
        rating,
        least(min(rating) over (order by moment_id rows unbounded preceding), 1) as low,
        greatest(max(rating) over (order by moment_id rows unbounded preceding), 5) as high
    from timeline
),

banded as (
    select moment_id, example_id, 1 + round(4 * (rating - low) / (high - low)) as band from scaled
),

-- In a window, count(*) with a filter takes quadratic time; count(band) does not.
totals as (
    select
        *,
        count(band) over earlier as n,
        count(band) filter (band = 1) over earlier as n_1,
        count(band) filter (band = 2) over earlier as n_2,
        count(band) filter (band = 3) over earlier as n_3,
        count(band) filter (band = 4) over earlier as n_4,
        count(band) filter (band = 5) over earlier as n_5
    from banded
    window earlier as (order by moment_id rows unbounded preceding)
),

by_class as (
    select
        t.example_id,
        50 * (count(t.band) over earlier + 1) / (t.n + 2) as pull,
        (count(t.band) filter (t.band = 1) over earlier + pull) / (t.n_1 + 50) as p_1,
        (count(t.band) filter (t.band = 2) over earlier + pull) / (t.n_2 + 50) as p_2,
        (count(t.band) filter (t.band = 3) over earlier + pull) / (t.n_3 + 50) as p_3,
        (count(t.band) filter (t.band = 4) over earlier + pull) / (t.n_4 + 50) as p_4,
        (count(t.band) filter (t.band = 5) over earlier + pull) / (t.n_5 + 50) as p_5
    from totals as t
    inner join timeline_classes as c on t.moment_id = c.moment_id
    window earlier as (partition by c.class order by t.moment_id rows unbounded preceding)
    qualify t.example_id is not null
),

combined as (
    select
        example_id,
        exp(sum(ln(p_1 * 50 / pull)::float)) as j_1,
        exp(sum(ln(p_2 * 50 / pull)::float)) as j_2,
        exp(sum(ln(p_3 * 50 / pull)::float)) as j_3,
        exp(sum(ln(p_4 * 50 / pull)::float)) as j_4,
        exp(sum(ln(p_5 * 50 / pull)::float)) as j_5,
        avg(p_1::float) as m_1,
        avg(p_2::float) as m_2,
        avg(p_3::float) as m_3,
        avg(p_4::float) as m_4,
        avg(p_5::float) as m_5
    from by_class
    group by all
)

select
    example_id,
    columns('j_(.)') / (j_1 + j_2 + j_3 + j_4 + j_5) as "jcp_\1",  -- noqa: RF05
    columns('m_(.)') / (m_1 + m_2 + m_3 + m_4 + m_5) as "mcp_\1"  -- noqa: RF05
from combined
