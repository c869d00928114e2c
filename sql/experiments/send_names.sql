-- One row is a send.
-- send: The name of the newsletter, alert or widget.
-- is_tagged: Whether the log has its name as a placement, and so says which reads came from it.
-- @cache
with logged as (
    select placement from events
    union
    select placement from impressions
)

select named.send, (lower(named.send) in (select lower(logged.placement) from logged)) is true as is_tagged
from (select distinct sends.send from sends) as named
