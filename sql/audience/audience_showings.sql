-- One row is a story shown to a person in a labelled list, with the site's day. Bots are left out.
select
    i.user_id,
    i.article_id,
    i.shown_at,
    (i.shown_at + to_minutes(o.offset_minutes))::date as day,
    i.placement,
    i.position,
    i.list_size,
    i.is_clicked
from impressions as i
anti join bots on i.user_id = bots.user_id
asof join utc_offsets as o on coalesce(i.shown_at, timestamp '1970-01-01') >= o.starts_at
where i.is_clicked is not null and i.is_shown is not false
