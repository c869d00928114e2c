-- One row is one of a story's eight heaviest terms by TF-IDF.
-- @cache
select article_id, term_id, unit_weight::float as weight
from article_tfidf
qualify row_number() over (partition by article_id order by unit_weight desc, term_id asc) <= 8
