-- One row is a story with its eight heaviest terms by TF-IDF.
-- terms: Each with its `term_id` and `weight`.
-- usual: The story's mean cosine with the average reader's history, by these terms.
-- @stored by story
select
    t.article_id,
    list(struct_pack(t.term_id, t.weight)) as terms,
    coalesce(sum(t.weight * u.weight), 0) as usual
from heaviest_terms as t
left join stored_usual_terms as u on t.term_id = u.term_id
group by all
