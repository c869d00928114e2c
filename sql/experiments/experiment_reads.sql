-- One row is a reader of a live test who read anything in it, or in the days before they joined it.
-- reader: Their number in `experiment_readers`.
-- reads_before: As `reads`, before they joined.
-- return_days: The days (UTC) on which they had a first read.
-- return_days_before: As `return_days`, before they joined.
with days as (
    select r.reader, f.read_at >= r.assigned_at as is_during, f.read_at::date as read_on, count(*) as n
    from first_reads as f
    inner join experiment_readers as r on f.user_id = r.user_id
    cross join experiment_request as q
    where f.read_at >= r.assigned_at - q.history and f.read_at < q.ends_at
    group by all
)

select
    reader,
    sum(n * is_during::integer)::bigint as reads,
    sum(n * (not is_during)::integer)::bigint as reads_before,
    count(*) filter (is_during) as return_days,
    count(*) filter (not is_during) as return_days_before
from days
group by reader
