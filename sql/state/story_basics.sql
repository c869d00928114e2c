-- One row is a story of `articles`, without its text: what features and candidates need to know of it.
-- @stored by story
select article_id, section, source, published_at, available_at, withdrawn_at
from articles
