-- One row is a reader of a live test who was shown or clicked anything in it, or in the days before they joined it.
-- A run first narrows `placement_activity` to the placements that it is about.
-- reader: Their number in `experiment_readers`.
-- shown_before: As `shown`, before they joined.
-- clicks_before: As `clicks`, before they joined.
select
    r.reader,
    sum(a.shown * (a.occurred_at >= r.assigned_at)::integer)::bigint as shown,
    sum(a.shown * (a.occurred_at < r.assigned_at)::integer)::bigint as shown_before,
    sum(a.clicks * (a.occurred_at >= r.assigned_at)::integer)::bigint as clicks,
    sum(a.clicks * (a.occurred_at < r.assigned_at)::integer)::bigint as clicks_before
from placement_activity as a
inner join experiment_readers as r on a.user_id = r.user_id
cross join experiment_request as q
where a.occurred_at >= r.assigned_at - q.history and a.occurred_at < q.ends_at
group by r.reader
