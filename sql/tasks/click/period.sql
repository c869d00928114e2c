-- One row: the time that labelled impressions cover. The test is the publisher's, else the last 20%.
select
    count(*) as n,
    min(l.occurred_at) as first_at,
    max(l.occurred_at) as last_at,
    coalesce((select c.held_out_from from log_clock as c), quantile_disc(l.occurred_at, -0.2)) as test_from
from click_lists as l
anti join bots on l.user_id = bots.user_id
where l.is_labelled
