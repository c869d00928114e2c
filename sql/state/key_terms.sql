-- One row is a story with its eight heaviest terms by TF-IDF.
-- terms: Each with its `term_id` and `weight`.
-- usual: The story's mean cosine with the average reader's history, by these terms.
-- @stored
with heaviest as (
    select article_id, term_id, unit_weight::float as weight
    from article_tfidf
    qualify row_number() over (partition by article_id order by unit_weight desc, term_id asc) <= 8
),

usual_terms as (
    select t.term_id, sum(a.share * t.weight) as weight
    from stored_average_reader as a
    inner join heaviest as t on a.article_id = t.article_id
    group by all
)

select
    t.article_id,
    list(struct_pack(t.term_id, t.weight)) as terms,
    coalesce(sum(t.weight * u.weight), 0) as usual
from heaviest as t
left join usual_terms as u on t.term_id = u.term_id
group by all
