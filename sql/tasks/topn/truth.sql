-- One row is a story that a reader's list should have held.
-- @cache
select
    -1 - (hash(hash(user_id, made_at), article_id) >> 1)::bigint as example_id,
    group_id,
    article_id,
    1::double as label
from task_topn_reads
where is_reachable
