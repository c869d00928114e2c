-- One row is a story that a page's list should have held.
-- label: How many readers moved on to it.
-- @cache
select
    -1 - (hash(hash(page_article_id, made_at), article_id) >> 1)::bigint as example_id,
    group_id,
    article_id,
    count(*)::double as label
from task_next_reads
where is_reachable
group by group_id, page_article_id, made_at, article_id
