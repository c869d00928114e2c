-- One row is an event that a live test can count beside reads: any of `other_events`, or a stronger signal.
select user_id, lower(event_type) as event_type, occurred_at from other_events
where event_type is not null
union all
select user_id, lower(event_type), occurred_at from events
where is_strong and event_type is not null
