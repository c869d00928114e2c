-- Earlier files at the path of source $1 that cover mostly the same period, yet were not found to be revised.
select earlier.source_id
from sources as latest
inner join sources as earlier on latest.path = earlier.path and latest.source_id > earlier.source_id
anti join source_revisions as r on earlier.source_id = r.revised_source_id
where
    latest.source_id = $1
    and epoch(least(latest.last_at, earlier.last_at)) - epoch(greatest(latest.first_at, earlier.first_at))
    > 0.8 * (epoch(greatest(latest.last_at, earlier.last_at)) - epoch(least(latest.first_at, earlier.first_at)))
order by earlier.source_id
