-- One row is a list or a story that a placement showed to a reader, or a click on one.
-- evidence: Where it is recorded: in `sends`, in `impressions`, or only as a tag on `reads`. A placement may be in
-- more than one, so choose one before adding up.
-- placement: The widget or send, in lower case.
-- shown: How many stories.
-- clicks: 1 or 0.
select 'sends' as evidence, lower(send) as placement, user_id, sent_at as occurred_at, count(*) as shown, 0 as clicks
from sent_stories
group by send, user_id, sent_at
union all
select 'sends', lower(send), user_id, read_at, 0, 1 from credited_reads
union all
select 'impressions', lower(placement), user_id, shown_at, 1, is_clicked::integer from impressions
where is_clicked is not null and is_shown is not false
union all
select 'reads', placement, user_id, read_at, 0, 1 from placed_reads
