-- One row is a day on which a reader first opened a story that their top ten could have held.
-- due_at: The end of the day at the earliest, as its truth is not whole until then.
select
    group_id,
    user_id,
    day_at as occurred_at,
    max(greatest(due_at, day_at + interval 1 day - interval 1 microsecond)) as due_at,
    null::bigint as history_id,
    null::integer as size
from task_topn_reads
where is_reachable
group by group_id, user_id, day_at
