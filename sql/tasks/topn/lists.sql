-- One row is a reader's list, during whose time they first opened a story that it could have held.
-- due_at: When the next list is made at the earliest, as its truth is not whole until then.
select
    group_id,
    user_id,
    null::varchar as page_article_id,
    made_at as occurred_at,
    max(greatest(due_at, until_at - interval 1 microsecond)) as due_at,
    null::bigint as history_id,
    null::integer as size
from task_topn_reads
where is_reachable
group by group_id, user_id, made_at
