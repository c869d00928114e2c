-- One row is a first read that a list of some task could catch. Only tasks that choose from a catalogue have these.
-- user_id: Who read it.
select 'each' as task, r.group_id, r.user_id, r.article_id, r.made_at
from task_each_reads as r
