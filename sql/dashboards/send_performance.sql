-- One row is a send at one time, for one model and arm, and how it did. Bots are left out.
-- send: The name of the newsletter, alert or widget.
-- sent_at: The time that its lists were for (UTC).
-- experiment: The live test that the lists were part of, if any.
-- arm: The arm of that test.
-- readers: How many readers got a list.
-- shown: How many stories their lists held.
-- clicks: How many of those were read within `send_window` and are credited to the send; see `credited_reads`.
-- readers_who_clicked: How many readers had any such read.
-- is_tagged: Whether the log says which reads came from the send. If not, some clicks would have come anyway.
-- is_complete: Whether the data runs to the end of the window.
-- @cache
with parts as (
    select send, sent_at, model, experiment, arm, count(distinct user_id) as readers, count(*) as shown
    from sent_stories
    group by all
    union all by name
    select send, sent_at, model, experiment, arm, count(distinct user_id) as clickers, count(*) as credited
    from credited_reads
    group by all
)

select
    p.send,
    p.sent_at,
    p.model,
    p.experiment,
    p.arm,
    max(p.readers) as readers,
    max(p.shown) as shown,
    coalesce(max(p.credited), 0) as clicks,
    coalesce(max(p.credited), 0) / max(p.shown) as click_rate,
    coalesce(max(p.clickers), 0) as readers_who_clicked,
    n.is_tagged,
    (p.sent_at + to_hours(w.hours) <= d.last_at) is true as is_complete
from parts as p
inner join send_names as n on p.send = n.send
cross join send_window as w
cross join data_period as d
group by all
