-- The rows, from source $1 on, whose page now stands for another story or for none.
select r.row_id, pages.article_id
from load_rows as r
inner join pages on r.page = pages.page
where r.source_id >= $1 and r.article_id is distinct from pages.article_id
