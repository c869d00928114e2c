-- One row is a story on a reader's shortlist. Models built on features rank these, and put every other story below.
-- Stories queue by their best rank among: most read in an hour, six hours, three days and ever, and newest. A
-- shortlist is the first stories in the queue that its reader has not opened.
-- If a list may hold only so many stories of a section, each section has a queue of its own, and first offers three
-- times that many. The list can then be filled whenever the stories allow.
with wanted as (
    select greatest(l.stories, o.fewest) as stories, o.per_section
    from shortlist_length as l
    cross join task_offer as o
),

moments as (
    select distinct occurred_at, counted_at from lists
),

offered as (
    select c.*, m.counted_at, hash(c.article_id) as draw  -- which breaks ties
    from task_topn_catalogue as c
    inner join moments as m on c.occurred_at = m.occurred_at
    where c.article_id not in (select unnest(o.excluded) from task_offer as o)
),

reads as (
    select * from story_counters
    where kind = 'read' and total > 0
),

-- Logarithms keep the order of stories that have not been read for so long that their decayed reads round to 0.
measured as (
    select
        o.occurred_at,
        o.article_id,
        o.section,
        o.draw,
        o.available_at,
        r.total::integer as total,
        date_diff('minute', r.counted_at, o.counted_at) as age,
        (ln(r.decayed_1h.amount) - age / r.decayed_1h.minutes)::float as log_1h,
        (ln(r.decayed_6h.amount) - age / r.decayed_6h.minutes)::float as log_6h,
        (ln(r.decayed_3d.amount) - age / r.decayed_3d.minutes)::float as log_3d
    from offered as o
    asof left join reads as r on o.article_id = r.article_id and o.counted_at >= r.counted_at
),

ranked as (
    select
        occurred_at,
        draw,
        least(
            row_number() over (partition by occurred_at order by log_1h desc nulls last, draw asc),
            row_number() over (partition by occurred_at order by log_6h desc nulls last, draw asc),
            row_number() over (partition by occurred_at order by log_3d desc nulls last, draw asc),
            2 * row_number() over (partition by occurred_at order by available_at desc nulls last, draw asc),
            3 * row_number() over (partition by occurred_at order by total desc nulls last, draw asc)
        )::integer as best_rank
    from measured
),

queued as (
    select
        r.*,
        a.article_id,
        case when wanted.per_section is not null then a.section end as queue,
        row_number() over (partition by r.occurred_at, queue order by r.best_rank, r.draw) as place
    from ranked as r
    inner join stored_story_basics as a on r.draw = hash(a.article_id)
    cross join wanted
),

queues as (
    select
        q.occurred_at,
        q.queue,
        count(*) as length,
        case when q.queue is null then wanted.stories else 3 * wanted.per_section end as first_offer,
        greatest(first_offer, wanted.stories // count(*) over (partition by q.occurred_at)) as offer
    from queued as q
    cross join wanted
    group by q.occurred_at, q.queue, wanted.stories, wanted.per_section
),

opened as (
    select l.group_id, q.occurred_at, q.queue, q.place, row_number() over by_place as nth
    from already_read as r
    inner join stored_task_lists as l on r.group_id = l.group_id
    inner join queued as q on l.occurred_at = q.occurred_at and r.article_id = q.article_id
    window by_place as (partition by l.group_id, q.queue order by q.place)
),

-- A reader goes one place deeper into a queue for each story that they must pass over.
passed as (
    select o.group_id, o.queue, list(o.place) as places
    from opened as o
    inner join queues as q on o.occurred_at = q.occurred_at and o.queue is not distinct from q.queue
    where o.place - o.nth < q.offer
    group by all
),

unread as (
    select
        l.group_id,
        l.user_id,
        q.*,
        list_filter(
            generate_series(1, least(q.length, q.offer + coalesce(len(p.places), 0))),
            lambda i: list_contains(p.places, i) is not true  -- noqa: RF02
        ) as places
    from stored_task_lists as l
    inner join queues as q on l.occurred_at = q.occurred_at
    left join passed as p on l.group_id = p.group_id and q.queue is not distinct from p.queue
),

taken as (
    select * exclude (places), unnest(places) as place, generate_subscripts(places, 1) > first_offer as is_spare
    from unread
),

stories as (
    select t.group_id, t.user_id, t.occurred_at, t.is_spare, q.article_id, q.best_rank, q.draw
    from taken as t
    inner join queued as q
        on t.occurred_at = q.occurred_at and t.queue is not distinct from q.queue and t.place = q.place
),

shortlists as (
    select s.* from stories as s
    inner join wanted on wanted.per_section is null
    union all
    select s.* from stories as s
    inner join wanted on wanted.per_section is not null
    qualify row_number() over (partition by s.group_id order by s.is_spare, s.best_rank, s.draw) <= wanted.stories
),

-- The id is worked out as in the truth, and not from the stored `group_id`, since another DuckDB may hash differently.
-- A list that `recommend` asks for has a negative id and no truth, and may share its reader and time with another.
keyed as (
    select *, case when group_id < 0 then group_id else (hash(user_id, occurred_at) >> 1)::bigint end as list_key
    from shortlists
)

select -1 - (hash(list_key, article_id) >> 1)::bigint as example_id, group_id, article_id
from keyed
