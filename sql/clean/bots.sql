-- One row is an implausibly busy reader: one with over 500 reads, clicks or ratings in a day.
-- The busiest reader of YOW, Deskdrop or EB-NeRD demo has 253.
-- flagged_at: The end of the first such day. From then on the reader is known to be a bot.
-- busiest_day_reads: The most in any one day.
-- @fitted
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
)

select
    user_id,
    min(day_at)::timestamp + interval 1 day as flagged_at,
    max(n) as busiest_day_reads
from days
where n > 500 and day_at is not null
group by all
