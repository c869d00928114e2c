-- One row is a page's list, from which someone moved on. It has no reader, so that one copy serves every visitor.
-- due_at: 30 minutes after the next list is made at the earliest, as its truth is not whole until then.
select
    group_id,
    null::varchar as user_id,
    page_article_id,
    made_at as occurred_at,
    max(greatest(due_at, until_at + interval 30 minute)) as due_at,
    null::bigint as history_id,
    null::integer as size
from task_next_reads
group by group_id, page_article_id, made_at
