-- The latest source with digest $1, unless path $2 has had other bytes since.
-- Lists and histories take their part from their folder, so for them a copy elsewhere is another file.
select s.source_id, s.records, s.mapping
from sources as s
where
    s.digest = $1
    and (s.path = $2 or s.kind not in ('impressions', 'histories'))
    and not exists (
        from sources as later
        where later.path = $2 and later.source_id > s.source_id
    )
order by s.source_id desc
limit 1
