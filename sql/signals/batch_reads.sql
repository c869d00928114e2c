-- One row is a row of `known_reads` whose reader has one of the current lists.
-- read_at: When a running site would have learnt of it.
-- @cache
-- @tasks click topn
select user_id, article_id, known_at, read_at, read_number
from known_reads
where user_id in (select lists.user_id from lists)
