-- Of the same record in several files, the one loaded last is current, unless its file has been revised.
select
    record_id,
    coalesce(
        source_id = max(source_id) filter (revised_by is null) over (partition by user_id, occurred_at, subject, repeat),
        false
    ) as is_current
from standing
