-- The same bytes are loaded again only with other options. Source $1 then replaces all that they gave before.
insert into source_revisions
select latest.source_id, earlier.source_id as revised_source_id, timestamp '-infinity' as revised_from
from sources as latest
inner join sources as earlier on latest.digest = earlier.digest and latest.source_id > earlier.source_id
where latest.source_id = $1 and (latest.path = earlier.path or latest.kind not in ('impressions', 'histories'));
