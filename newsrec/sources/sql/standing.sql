-- The rivals, each with the first source that revised it away, if any did.
create or replace temp view standing as
select rivals.*, min(r.source_id) as revised_by
from rivals
left join source_revisions as r
    on rivals.source_id = r.revised_source_id and coalesce(rivals.occurred_at >= r.revised_from, true)
group by all;
