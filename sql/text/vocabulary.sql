-- One row is a term of at least two training stories. Singletons, and terms first seen after the cut, are left out.
-- df: How many training stories have the term.
-- idf: ln(N / df), where N counts the training stories.
-- @fitted
-- @stored
with counted as (
    select t.term, count(*) as df
    from article_terms as t
    inner join training_articles on t.article_id = training_articles.article_id
    group by all
)

select
    term,
    (row_number() over (order by term) - 1)::integer as term_id,
    df,
    ln((select count(*) from training_articles) / df) as idf
from counted
where df > 1
