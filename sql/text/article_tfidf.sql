-- One row is a vocabulary term of a story, with its TF-IDF weight.
-- weight: (1 + ln tf) * ln(N / df).
-- unit_weight: The weight after cosine normalisation: a story's squares add up to 1.
-- @cache
with weighted as (
    select
        t.article_id,
        t.term,
        v.term_id,
        t.tf,
        (1 + ln(t.tf)) * v.idf as weight
    from article_terms as t
    inner join vocabulary as v on t.term = v.term
),

lengths as (
    -- Adding in sorted order gives the same last digit on every run.
    select article_id, sqrt(list_sum(list_sort(list(weight * weight)))) as length
    from weighted
    group by all
)

select
    weighted.*,
    coalesce(weighted.weight / nullif(lengths.length, 0), 0) as unit_weight
from weighted
inner join lengths on weighted.article_id = lengths.article_id
