-- One row is a section, class or author, and how often its readers came back, against equally active readers.
-- This is an association, not a cause. A day counts under all that was read on it, so rows do not add up.
-- It needs 16 days of logs: a week to see how active readers were, and a week to see them return.
-- kind: section, class or author.
-- name: Its name. One with under 30 readers is left out.
-- readers: How many people read it on a day that counts.
-- reader_days: On how many days they did, summed over them.
-- return_rate: The share of the next seven days on which they read again, anywhere on the site.
-- expected_rate: The same for readers who had come as often, for as long, and read as much that day.
-- difference: return_rate - expected_rate.
-- association: higher or lower, if the difference is clear even allowing for how many rows there are; else unclear.
with days as (
    select
        user_id,
        day,
        days_after / 7 as came_back,
        -- A reader's first day is always one on which they came, so it says nothing of their habit.
        case
            when days_known > 28 then days_before / 28
            when days_known > 1 then (days_before - 1) / (days_known - 1)
            else 0
        end as came_before,
        case when days_known <= 1 then 0 when days_known < 7 then 1 when days_known < 28 then 2 else 3 end as tenure,
        least(floor(log2(greatest(reads, 1))), 5) as reads_band,
        round(14 * days_before / days_logged) as activity_band
    from reader_days
    where days_logged >= 7 and days_after is not null and reads > 0
),

-- Past activity is a noisy measure of habit, so matching on it leaves the favourites of keen readers looking too good.
-- The change from each reader's own past has no such fault, but misleads where habits fade.
-- The smaller of the two differences is given, and the interval spans both.
matched as (
    select
        user_id,
        day,
        came_back,
        came_back - avg(came_back) over (partition by tenure, reads_band, activity_band) as over_peers,
        came_back - came_before - avg(came_back - came_before) over (partition by tenure, reads_band) as over_past
    from days
),

adjusted as (
    select
        user_id,
        day,
        came_back,
        over_peers - avg(over_peers) over (partition by day) as over_peers,
        over_past - avg(over_past) over (partition by day) as over_past
    from matched
),

-- Numbers in place of names make the large groupings quick.
labels as materialized (
    select article_id, kind, name, dense_rank() over (order by kind, name)::integer as label_id from story_labels
),

exposures as (
    select distinct l.label_id, r.user_id, r.day
    from audience_reads as r
    inner join labels as l on r.article_id = l.article_id
    semi join days on r.day = days.day
),

-- A reader's days are alike, so the errors are worked out from each reader's totals.
totals as (
    select
        e.label_id,
        count(*) as n,
        sum(a.came_back) as came_back,
        sum(a.over_peers) as over_peers,
        sum(a.over_past) as over_past,
        (select var_pop(every_day.over_peers) from adjusted as every_day) as variance
    from exposures as e
    inner join adjusted as a on e.user_id = a.user_id and e.day = a.day
    group by e.label_id, e.user_id
),

estimates as (
    select
        label_id,
        count(*) as readers,
        sum(n)::bigint as reader_days,
        sum(came_back) / reader_days as return_rate,
        sum(over_peers) / reader_days as peers,
        sum(over_past) / reader_days as past,
        case when abs(peers) < abs(past) then peers else past end as difference,
        sum(over_peers ^ 2) - 2 * peers * sum(over_peers * n) + peers ^ 2 * sum(n * n) as peers_squares,
        sum(over_past ^ 2) - 2 * past * sum(over_past * n) + past ^ 2 * sum(n * n) as past_squares,
        -- A few days may happen to agree, so they are taken to vary at least as much as all days do.
        reader_days * any_value(variance) as least_squares,
        sqrt(greatest(peers_squares, least_squares)) / reader_days as peers_error,
        sqrt(greatest(past_squares, least_squares)) / reader_days as past_error
    from totals
    group by label_id
    having readers >= 30
),

-- Fewer than one table in twenty has any row this many standard errors out by chance.
threshold as (
    select sqrt(2 * ln(20 * greatest(count(*), 1))) as z from estimates
),

names as (
    select distinct label_id, kind, name from labels
)

select
    names.kind,
    names.name,
    e.readers,
    e.reader_days,
    e.return_rate,
    e.return_rate - e.difference as expected_rate,
    e.difference,
    least(e.peers - 1.96 * e.peers_error, e.past - 1.96 * e.past_error) as low,
    greatest(e.peers + 1.96 * e.peers_error, e.past + 1.96 * e.past_error) as high,
    case
        when low > 1e-9 and e.peers > t.z * e.peers_error then 'higher'
        when high < -1e-9 and e.peers < -t.z * e.peers_error then 'lower'
        else 'unclear'
    end as association
from estimates as e
inner join names on e.label_id = names.label_id
cross join threshold as t
