-- The rivals, each with the first source that revised it away, if any did.
create or replace temp view standing as
select
    v.record_id, v.source_id, v.user_id, v.occurred_at, v.subject, v.repeat, v.content,
    min(r.source_id) as revised_by
from rivals as v
left join source_revisions as r
    on v.source_id = r.revised_source_id and coalesce(v.occurred_at >= r.revised_from, true)
group by all;
