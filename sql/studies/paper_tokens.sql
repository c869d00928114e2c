-- One row is a token that the ratings paper's cleaning keeps, with its rating. Repeated ratings of a story stay in.
-- @cache
select t.rating_id, t.class, v.rating
from paper_typed_classes as t
inner join paper_visits as v on t.rating_id = v.rating_id
semi join paper_classes as kept on t.class = kept.class
