-- One row is a story that a day's top ten should have held.
-- @cache
select -1 - (hash(group_id, article_id) >> 1)::bigint as example_id, group_id, article_id, 1::double as label
from task_topn_reads
where is_reachable
