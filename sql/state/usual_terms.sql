-- One row is a term, with its mean weight among the heaviest terms of the average reader's history.
-- @fitted
-- @stored
select t.term_id, sum(a.share * t.weight) as weight
from stored_average_reader as a
inner join heaviest_terms as t on a.article_id = t.article_id
group by all
