-- The site's time zone. A stored view cannot name a zone without an extension, so its offsets are rows.

create table if not exists utc_offsets as
select 'UTC' as timezone, timestamp '0001-01-01' as starts_at, 0 as offset_minutes;
comment on table utc_offsets is 'One row is a period in which the site''s clocks do not change. `newsrec timezone` sets them.';
comment on column utc_offsets.timezone is 'The site''s time zone, such as Europe/Berlin.';
comment on column utc_offsets.starts_at is 'When the period starts (UTC). It lasts until the next one does.';
comment on column utc_offsets.offset_minutes is 'The minutes to add to a UTC time to get the site''s.';
