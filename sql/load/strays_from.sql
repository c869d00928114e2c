-- The time from which rows are strays, such as those of a device with a wrong clock; null if none is. $1 is now.
-- They are dated after now, or they are few and come after a pause that is over a day, twice any usual one, and
-- twice as long as the log had been dwindling. If more rows follow them, they stop being few, and count.
with days as (
    select
        last_at::date as day, last_at > $1 as is_ahead,
        count(*) as n, min(last_at) as first_at, max(last_at) as end_at
    from load_times
    where last_at is not null
    group by all
),

past as (
    select
        day, n, first_at, end_at,
        lag(end_at) over (order by day) as paused_at,
        lag(day) over (order by day) as day_before,
        epoch(first_at - paused_at) as pause,
        sum(n::double * n) over () / sum(n) over () as usual,  -- the size of the average row's day
        sum(n) over (order by day desc) / sum(n) over () as share_from_here
    from days
    where not is_ahead
),

busy as (
    select max(day) as last_day, max(end_at) as end_at from past
    where n > greatest(usual / 100, least(usual / 5, 50), 1)
),

pauses as (
    select greatest(2 * max(past.pause), 86400) as too_long
    from past
    inner join busy on past.day <= busy.last_day and past.day_before > busy.last_day - 60
)

select
    least(
        (
            select min(past.first_at) from past
            inner join busy on past.day > busy.last_day
            inner join pauses on past.pause > pauses.too_long
            where past.share_from_here <= 0.05 and past.pause > 2 * epoch(past.paused_at - busy.end_at)
        ),
        (select case when sum(days.n) filter (days.is_ahead) <= sum(days.n) / 4 then $1 end from days)
    ) as strays_from
