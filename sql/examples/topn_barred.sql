-- One row is a story that a list may not hold, because its reader has already opened it.
-- @tasks topn
select lists.group_id, r.article_id
from lists
inner join first_reads as r on lists.user_id = r.user_id and lists.occurred_at > r.read_at
union
select lists.group_id, h.article_id
from lists
inner join histories as h on lists.user_id = h.user_id
where h.read_at is null
