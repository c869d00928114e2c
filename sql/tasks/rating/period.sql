-- One row: the time that first ratings cover. The last 20% are the test.
select
    count(*) as n,
    min(clock_at) as first_at,
    max(clock_at) as last_at,
    quantile_disc(clock_at, -0.2) as test_from  -- a negative quantile counts from the end
from ratings
where is_first and user_id not in (select b.user_id from bots as b)
