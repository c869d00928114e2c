-- Source $1 revises an earlier file of its path if it repeats most of that file's records.
-- If it also runs later, it may be a rolling window, so it revises only from the first record that they share.
insert into source_revisions
with shared as (
    select earlier.source_id, count(*) as n, min(earlier.occurred_at) as first_at
    from rivals as latest
    inner join rivals as earlier
        on
            latest.user_id = earlier.user_id
            and latest.occurred_at is not distinct from earlier.occurred_at
            and latest.subject = earlier.subject
            and latest.repeat = earlier.repeat
    where latest.source_id = $1 and earlier.source_id < $1
    group by all
)

select
    latest.source_id,
    earlier.source_id as revised_source_id,
    case
        when latest.last_at > earlier.last_at then shared.first_at
        else timestamp '-infinity'
    end as revised_from
from sources as latest
inner join sources as earlier on latest.path = earlier.path and latest.source_id > earlier.source_id
inner join shared on earlier.source_id = shared.source_id
where latest.source_id = $1 and 2 * shared.n > earlier.records;
