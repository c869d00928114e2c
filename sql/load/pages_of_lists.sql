-- The same, for the page on which a list was shown.
select r.row_id, pages.article_id as page_article_id
from load_rows as r
inner join pages on r.on_page = pages.page
where r.source_id >= $1 and r.page_article_id is distinct from pages.article_id
