-- The records of kind $1 from $2 to $3, which may repeat each other. A file's own repeats are numbered and all
-- count, so that two reads in one second stay two, however many exports hold them.
create or replace temp table rivals as
select
    record_id,
    source_id,
    user_id,
    occurred_at,
    subject,
    content,
    row_number() over (partition by source_id, user_id, occurred_at, subject order by record_id) as repeat
from records
where kind = $1 and (occurred_at between $2 and $3 or occurred_at is null);
