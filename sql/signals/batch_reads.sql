-- One row is a row of `known_reads` whose reader has one of the current lists.
-- read_at: When a running site would have learnt of it.
-- @cache
select user_id, article_id, known_at, read_at, read_number
from stored_known_reads
where user_id in (select l.user_id from stored_task_lists as l)
