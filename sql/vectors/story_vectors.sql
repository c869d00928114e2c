-- One row is a story with a vector, from the best source that the file has: the publisher's own, else those of
-- `newsrec embed`, else `article_vectors`. Sources are never mixed, so any two rows can be compared.
-- vector: Of length 1, so `list_inner_product` of two is their cosine. Its dimension depends on the source.
select article_id, vector from embedded_stories
union all
select article_id, vector::float[] from article_vectors
where not exists (from embedded_stories)
