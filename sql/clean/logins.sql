-- One row shows that a reader was logged in on a browser or device: a row of a log or reader list that has both ids.
-- logged_in_at: The row's time; for a list of readers, when it was loaded. See `clock_at` for data with no times.
select cookie_id, user_id, coalesce(occurred_at, timestamp '1970-01-01' + to_minutes(10 * row_id)) as logged_in_at
from raw_events
where cookie_id is not null and not is_anonymous
union all
select cookie_id, user_id, coalesce(rated_at, timestamp '1970-01-01' + to_minutes(10 * row_id))
from raw_ratings
where cookie_id is not null and not is_anonymous
union all
select cookie_id, user_id, coalesce(logged_at, timestamp '1970-01-01' + to_minutes(10 * row_id))
from raw_impressions
where cookie_id is not null and not is_anonymous
union all
select r.cookie_id, r.user_id, s.loaded_at
from raw_readers as r
inner join sources as s on r.source_id = s.source_id
where r.cookie_id != r.user_id
