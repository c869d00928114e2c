-- One row is a story on a list's shortlist. Every model ranks these, and puts all other stories below them.
-- Stories queue by their best rank among: most read in an hour, six hours, three days and ever, and newest. A
-- shortlist is the first stories in the queue that its reader has not opened, and then a few more to which others
-- moved on from its reader's last story, or from its page.
with offer as (
    select o.max_age, o.skip, o.by_section, o.skip + coalesce(o.stories, l.stories) as last_taken, s.is_temporal
    from task_offer as o
    cross join shortlist_length as l
    cross join settings as s
),

-- With no times in the logs, every story counts as known.
catalogue as (
    select
        a.article_id,
        hash(a.article_id) as draw,  -- which breaks ties
        case when offer.by_section then coalesce(a.section, '') else '' end as queue,
        a.available_at,
        case when offer.is_temporal then a.available_at + interval 1 microsecond else '0001-01-01' end as opens_at,
        least(a.withdrawn_at, opens_at + offer.max_age, timestamp '9999-01-01') as closes_at
    from stored_story_basics as a
    cross join offer
    where opens_at is not null and a.article_id not in (select unnest(o.excluded) from task_offer as o)
),

-- A story's place by decayed reads changes only when someone reads it, if the count is scaled to one fixed time.
-- Logarithms keep that from overflowing.
counts as (
    select
        c.article_id,
        case when offer.is_temporal then c.counted_at end as opens_at,
        lead(opens_at) over (partition by c.article_id order by c.counted_at) as closes_at,
        epoch(c.counted_at) / 60 as minute,
        [
            ln(c.decayed_1h.amount) + minute / c.decayed_1h.minutes,
            ln(c.decayed_6h.amount) + minute / c.decayed_6h.minutes,
            ln(c.decayed_3d.amount) + minute / c.decayed_3d.minutes,
            c.total
        ] as standings
    from story_counters as c
    inner join offer on offer.is_temporal or c.counted_at = timestamp '1970-01-01'
    where c.kind = 'read' and c.total > 0
),

-- One row is a story's standing by one measure, while it lasts. A rank by it counts `handicap` times over. Only the
-- newest has every story, so its ranks must reach that much further to fill a queue alone.
spans as (
    select
        a.draw,
        a.queue,
        greatest(a.opens_at, c.opens_at) as opens_at,
        least(a.closes_at, c.closes_at) as closes_at,
        unnest([1, 2, 3, 4]) as measure,
        unnest([1, 1, 1, 3]) as handicap,
        1 as reach,
        round(unnest(c.standings), 7) as standing
    from counts as c
    inner join catalogue as a on c.article_id = a.article_id
    union all
    select draw, queue, opens_at, closes_at, 5, 2, 2, epoch(available_at) from catalogue
),

opened_counts as (
    select group_id, count(*) as stories from already_read
    group by all
),

-- No list of a moment goes further into the queue than `depth`.
moments as (
    select
        l.occurred_at,
        min(l.occurred_at) over (partition by l.occurred_at::date) as first_at,
        min(offer.last_taken) + coalesce(max(o.stories), 0) as depth
    from stored_task_lists as l
    cross join offer
    left join opened_counts as o on l.group_id = o.group_id
    group by l.occurred_at
),

days as (
    select
        first_at,
        max(occurred_at) as last_at,
        max(depth) as depth,
        first_at::date as day
    from moments
    group by first_at
),

closings as (
    select days.first_at, count(*) as stories
    from days
    inner join catalogue as c on days.day = c.closes_at::date
    where c.closes_at > days.first_at and c.closes_at <= days.last_at
    group by all
),

-- The whole catalogue is ranked once a day. Later that day, only those leaders and what has changed since can lead.
contenders as (
    select
        d.first_at,
        s.*,
        s.handicap * (row_number() over by_standing - coalesce(closings.stories, 0)) as first_rank
    from days as d
    left join closings on d.first_at = closings.first_at
    inner join spans as s on d.first_at >= s.opens_at and d.first_at < s.closes_at
    window by_standing as (partition by d.first_at, s.queue, s.measure order by s.standing desc, s.draw asc)
    qualify first_rank <= s.reach * d.depth
    union all
    select d.first_at, s.*, 0
    from days as d
    inner join spans as s on d.day = s.opens_at::date and d.first_at < s.opens_at and d.last_at >= s.opens_at
),

ranked as (
    select m.occurred_at, c.queue, c.draw, c.handicap * row_number() over by_standing as rank
    from moments as m
    inner join contenders as c on m.first_at = c.first_at
    where m.occurred_at >= c.opens_at and m.occurred_at < c.closes_at and c.first_rank <= c.reach * m.depth
    window by_standing as (partition by m.occurred_at, c.queue, c.measure order by c.standing desc, c.draw asc)
    qualify rank <= c.reach * m.depth
),

queued as (
    select
        r.occurred_at,
        r.queue,
        a.article_id,
        row_number() over (partition by r.occurred_at, r.queue order by min(r.rank), r.draw) as place
    from ranked as r
    inner join catalogue as a on r.draw = a.draw
    group by r.occurred_at, r.queue, r.draw, a.article_id
),

queues as (
    select occurred_at, queue, count(*) as length from queued
    group by all
),

opened as (
    select l.group_id, q.queue, q.place, row_number() over (partition by l.group_id, q.queue order by q.place) as nth
    from already_read as r
    inner join stored_task_lists as l on r.group_id = l.group_id
    inner join queued as q on l.occurred_at = q.occurred_at and r.article_id = q.article_id
),

-- A reader goes one place deeper into a queue for each story that they must pass over.
passed as (
    select o.group_id, o.queue, list(o.place) as places
    from opened as o
    inner join offer on o.place - o.nth < offer.last_taken
    group by all
),

taken as (
    select
        l.group_id,
        q.occurred_at,
        q.queue,
        unnest(list_filter(
            generate_series(1, least(q.length, offer.last_taken + coalesce(len(p.places), 0))),
            lambda i: list_contains(p.places, i) is not true  -- noqa: RF02
        )[offer.skip + 1:]) as place
    from stored_task_lists as l
    cross join offer
    inner join queues as q on l.occurred_at = q.occurred_at
    left join passed as p on l.group_id = p.group_id and q.queue = p.queue
),

from_queue as (
    select t.group_id, q.article_id
    from taken as t
    inner join queued as q on t.occurred_at = q.occurred_at and t.queue = q.queue and t.place = q.place
),

onward as (
    select m.group_id, m.article_id
    from onward_moves as m
    anti join from_queue using (group_id, article_id)
    anti join already_read using (group_id, article_id)
    inner join stored_task_lists as l on m.group_id = l.group_id
    inner join catalogue as a on m.article_id = a.article_id
    inner join offer on offer.skip = 0 and not offer.by_section
    where l.occurred_at >= a.opens_at and l.occurred_at < a.closes_at and m.moves_3d > 0
    qualify row_number() over (partition by m.group_id order by m.moves_3d desc, a.draw asc) <= 10
),

pinned as (
    select l.group_id, a.article_id
    from stored_task_lists as l
    cross join offer
    inner join stored_story_basics as a on a.article_id in (select unnest(o.pinned) from task_offer as o)
    where (a.available_at < l.occurred_at or not offer.is_temporal) and coalesce(a.withdrawn_at > l.occurred_at, true)
),

stories as (
    select * from from_queue
    union all
    select * from onward
    union all
    select pinned.* from pinned
    anti join from_queue using (group_id, article_id)
    anti join onward using (group_id, article_id)
    anti join already_read using (group_id, article_id)
)

-- The id is worked out as in the truth, and not from the stored `group_id`, since another DuckDB may hash differently.
-- A list that is being served has a negative id and no truth, and may share its reader and time with another.
select
    -1 - (hash(
        case
            when l.group_id < 0 then hash(l.group_id) else hash(coalesce(l.user_id, l.page_article_id), l.occurred_at)
        end,
        s.article_id
    ) >> 1)::bigint as example_id,
    s.group_id,
    s.article_id
from stories as s
inner join stored_task_lists as l on s.group_id = l.group_id
