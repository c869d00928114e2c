-- One row is a story that was read in the latest step of the logs, against what its age and the hour would lead one to
-- expect. A step is an hour, or on a quiet site as many hours as hold 200 reads, up to 24. Bots are left out.
-- rank: 1 for the story that is most surely above what was expected.
-- since: When the step began, in the site's time zone.
-- until: When it ended, at the latest read, in the site's time zone.
-- age_hours: The story's age by then.
-- reads: Its first reads in the step.
-- usual_reads: Those of an average story of its age, given the site's traffic in the step.
-- expected_reads: usual_reads, scaled by how the story itself did in the six steps before.
-- lift: reads / expected_reads.
-- is_rising: Whether the lift is at least 2, and beyond what chance gives.
with latest as (
    select read_at from audience_reads
    where day is not null
    order by read_at desc
    limit 200
),

clock as (
    select
        max(read_at) as now_at,
        3600 * least(floor(epoch(max(read_at) - min(read_at)) / 3600) + 1, 24) as step_seconds
    from latest
),

-- Step 0 is the latest, and 48 steps teach what is usual.
counts as (
    select
        r.article_id,
        floor(epoch(c.now_at - r.read_at) / c.step_seconds) as step,
        count(*) as reads,
        min(r.read_at) as first_at
    from audience_reads as r
    cross join clock as c
    where r.day is not null and step < 48
    group by all
),

stories as (
    select
        n.article_id,
        epoch(any_value(c.now_at) - least(any_value(a.available_at), min(n.first_at))) as age_seconds,
        (age_seconds + 1) / any_value(c.step_seconds) as age_steps
    from counts as n
    inner join articles as a on n.article_id = a.article_id
    cross join clock as c
    group by n.article_id
),

traffic as (
    select step, sum(reads) as site_reads from counts
    group by step
),

cells as (
    select
        s.article_id,
        t.step,
        coalesce(n.reads, 0) as reads,
        t.site_reads * least(s.age_steps - t.step, 1) as exposure,  -- less if it came out during the step
        floor(3 * log2(1 + s.age_steps - t.step)) as age_band
    from stories as s
    inner join traffic as t on s.age_steps > t.step
    left join counts as n on s.article_id = n.article_id and t.step = n.step
),

weighted as (
    select *, exposure * sum(reads) over by_age / sum(exposure) over by_age as weight
    from cells
    window by_age as (partition by age_band)
),

-- A step's reads are shared out among its stories by their ages, which allows for the hour and the weekday.
shared as (
    select *, weight * sum(reads) over by_step / sum(weight) over by_step as usual
    from weighted
    where step <= 6
    window by_step as (partition by step)
),

paces as (
    select
        article_id,
        sum(reads) filter (step = 0)::bigint as reads_now,
        sum(usual) filter (step = 0) as usual_now,
        -- One usual read stands in for the past of a story that has none.
        1 + coalesce(sum(reads) filter (step > 0), 0) as reads_before,
        1 + coalesce(sum(usual) filter (step > 0), 0) as usual_before,
        usual_now * reads_before / usual_before as at_own_pace,
        max(step) > 1 as has_past
    from shared
    group by article_id
),

-- A new hit or flop moves the share of all older stories alike, and that is no trend of theirs.
drift as (
    select (1 + coalesce(sum(reads_now), 0)) / (1 + coalesce(sum(at_own_pace), 0)) as factor from paces
    where has_past
),

compared as (
    select
        p.*,
        p.at_own_pace * d.factor as expected,
        -- In standard errors: Anscombe's root of a count has a steady variance and the story's past is uncertain.
        2 * (sqrt(p.reads_now + 3 / 8) - sqrt(expected + 3 / 8)) / sqrt(1 + p.usual_now / p.usual_before) as surprise
    from paces as p
    cross join drift as d
    where p.reads_now > 0
)

select
    row_number() over (order by round(m.surprise, 9) desc, m.article_id asc) as rank,
    m.article_id,
    a.title,
    a.section,
    c.now_at + to_minutes(o.offset_minutes) - to_seconds(c.step_seconds) as since,
    c.now_at + to_minutes(o.offset_minutes) as until,
    s.age_seconds / 3600 as age_hours,
    m.reads_now as reads,
    m.usual_now as usual_reads,
    m.expected as expected_reads,
    m.reads_now / m.expected as lift,
    lift >= 2 and m.surprise > 3.5 as is_rising
from clock as c
asof join utc_offsets as o on c.now_at >= o.starts_at
cross join compared as m
inner join stories as s on m.article_id = s.article_id
inner join articles as a on m.article_id = a.article_id
