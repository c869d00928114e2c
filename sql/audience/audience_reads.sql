-- One row is a person's first read of a story, with the site's day. Bots are left out.
-- @cache
select
    r.user_id,
    r.article_id,
    r.read_at,
    case
        -- A read with no time has a stand-in from 1970.
        when (select s.is_temporal from settings as s) and r.read_at >= (select min(p.opened_at) from openings as p)
            then (r.read_at + to_minutes(o.offset_minutes))::date
    end as day
from first_reads as r
anti join bots on r.user_id = bots.user_id
asof join utc_offsets as o on r.read_at >= o.starts_at
