-- Of the same record in several files, the one loaded last is current, unless its file has been revised.
select
    record_id,
    revised_by is null and source_id = max(source_id) filter (revised_by is null) over copies as is_current
from standing
window copies as (partition by user_id, occurred_at, subject, repeat)
