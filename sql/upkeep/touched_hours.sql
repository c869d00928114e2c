-- The touched readers' share of `input_checksums`, by the hour. The first hour that a load changes is where the
-- counters must be made again from. A row with no time counts from the start.
with hashed as (
    select 'raw_ratings' as name, t.rated_at as occurred_at, hash(t) as row_hash from touched_raw_ratings as t
    where t.is_current or t.is_crawler
    union all
    select 'raw_events', t.occurred_at, hash(t) from touched_raw_events as t
    where t.is_current or t.is_crawler
    union all
    select 'raw_impressions', least(t.shown_at, t.clicked_at), hash(t) from touched_raw_impressions as t
    where t.is_current or t.is_crawler
    union all
    select 'raw_histories', t.read_at, hash(t) from touched_raw_histories as t
    where t.is_current
)

select
    name,
    coalesce(date_trunc('hour', occurred_at), timestamp '0001-01-01') as hour_at,
    count(*) as n,
    sum(row_hash) as checksum
from hashed
group by all
