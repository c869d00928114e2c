-- One row is a shown story that was clicked.
-- @cache
select shown_id as example_id, group_id, article_id, 1::double as label
from impressions
where is_clicked
