-- One row is a read that is credited to a send: the story was on the reader's list, and they opened it within
-- `send_window`. If the log tags the send's reads, only those count. If not, a first read counts unless the log names
-- another placement for it. Of several lists that held the story, the latest gets the credit.
-- send: The name of the newsletter, alert or widget.
-- sent_at: The time that the list was for (UTC).
-- experiment: The live test that the list was part of, if any.
-- arm: The reader's arm in that test.
-- placement: The send's name in lower case, if the log tags the read; else null.
-- @cache
with reads as (
    select p.user_id, p.article_id, p.placement, p.read_at
    from placed_reads as p
    where p.placement in (select lower(n.send) from send_names as n)
    union all
    select f.user_id, f.article_id, null, f.read_at
    from first_reads as f
    anti join placed_reads as p on f.user_id = p.user_id and f.article_id = p.article_id
    where (select not bool_and(n.is_tagged) from send_names as n)
)

select s.send, s.sent_at, s.user_id, s.article_id, s.model, s.experiment, s.arm, r.placement, r.read_at
from sent_stories as s
inner join reads as r on s.user_id = r.user_id and s.article_id = r.article_id
inner join send_names as n on s.send = n.send
where
    r.read_at >= s.sent_at
    and r.read_at < s.sent_at + to_hours((select w.hours from send_window as w))
    and case when n.is_tagged then r.placement = lower(s.send) else r.placement is null end
qualify row_number() over (partition by s.user_id, s.article_id, r.placement order by s.sent_at desc, s.send asc) = 1
