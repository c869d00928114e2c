-- What a log says of a story dates from the first row that says so, in whichever file.
update raw_articles set updated_at = earlier.updated_at, version = null
from (
    select v.stored_id, min(i.updated_at) as updated_at
    from load_verdicts as v
    inner join load_incoming as i on v.row_id = i.row_id
    where v.is_repeated and not i.is_listed
    group by all
) as earlier
where raw_articles.row_id = earlier.stored_id and raw_articles.updated_at > earlier.updated_at
