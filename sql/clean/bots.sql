-- One row is a reader who is no person: a crawler, by the export's flag or by its user agent, or one with over 500
-- reads, clicks or ratings in a day. The busiest reader of YOW, Deskdrop or EB-NeRD demo has 253.
-- flagged_at: A crawler's first row, or the end of the first such day. From then on the reader is known to be a bot.
-- busiest_day_reads: The most in any one day; null for a crawler that never had over 500.
-- is_crawler: Whether a flag or a user agent says so, on at least half of their rows.
-- @fitted
-- @stored by reader
-- @optional is_crawler
with days as (
    -- Each log is counted alone, since a history repeats clicks and other histories.
    select user_id, occurred_at::date as day_at, count(*) as n from events
    group by all
    union all
    select user_id, rated_at::date, count(*) from raw_ratings
    where is_current
    group by all
    union all
    select user_id, shown_at::date, count(*) from impressions
    where is_clicked
    group by all
    union all
    select user_id, read_at::date, count(*) from histories
    group by user_id, read_at::date, history_id
),

logged as not materialized (
    select user_id, occurred_at, is_crawler from raw_events
    where is_current or (is_crawler and not is_repeat)
    union all
    select user_id, rated_at, is_crawler from raw_ratings
    where is_current or (is_crawler and not is_repeat)
    union all
    select user_id, shown_at, is_crawler from raw_impressions
    where is_current or (is_crawler and not is_repeat)
),

suspects as (
    select distinct user_id from logged
    where is_crawler
),

-- A person's id turns up on a crawler's row now and then, as when a mail filter follows their link.
crawls as (
    select logged.user_id, min(logged.occurred_at) filter (logged.is_crawler) as occurred_at
    from logged
    inner join suspects on logged.user_id = suspects.user_id
    group by logged.user_id
    having 2 * count(*) filter (logged.is_crawler) >= count(*)
    union all
    select user_id, null from raw_readers
    where is_crawler and is_current
),

signs as (
    select user_id, day_at::timestamp + interval 1 day as flagged_at, n, false as is_crawler from days
    where n > 500 and day_at is not null
    union all
    select user_id, coalesce(occurred_at, timestamp '1970-01-01'), null, true from crawls
)

select user_id, min(flagged_at) as flagged_at, max(n) as busiest_day_reads, bool_or(is_crawler) as is_crawler
from signs
group by all
