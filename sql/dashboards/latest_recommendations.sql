-- One row is a story in the latest list that `recommend` made for a reader, with the story's details.
-- rank: The place in the list, from 1.
select
    r.user_id,
    r.rank,
    r.article_id,
    a.title,
    a.section,
    a.url,
    r.score,
    r.reason,
    r.is_fallback,
    r.made_at,
    r.as_of,
    r.data_until
from recommendations as r
left join articles as a on r.article_id = a.article_id
