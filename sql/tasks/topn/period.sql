-- One row: the time that first reads cover. The test is the publisher's, else the last 20%, from the midnight before.
select
    count(*) as n,
    min(r.read_at) as first_at,
    max(r.read_at) as last_at,
    coalesce((select c.held_out_from from log_clock as c), quantile_disc(r.read_at, -0.2))::date::timestamp as test_from
from first_reads as r
anti join bots on r.user_id = bots.user_id
where (select c.is_temporal from log_clock as c)
