-- One row is a story's place in the queue for shortlists at some time.
-- Stories queue by their best rank among: most read in an hour, six hours, three days and ever, and newest.
-- place: From 1.
-- @cache
-- @tasks topn
with open_stories as (
    select
        c.occurred_at,
        hash(c.article_id) as story,  -- also breaks ties
        hash(c.article_id, 0) as counter_id,
        a.available_at,
        (epoch_us(c.occurred_at) // 60000000)::integer as minute
    from topn_catalogue as c
    inner join articles as a on c.article_id = a.article_id
),

reads as (
    select * from batch_heat
    where kind = 'read'
),

heat as (
    select
        o.occurred_at,
        o.story,
        o.available_at,
        r.total::integer as total,
        (ln(r.heat_1h) + (r.minute - o.minute) / 60)::float as log_1h,
        (ln(r.heat_6h) + (r.minute - o.minute) / 360)::float as log_6h,
        (ln(r.heat_3d) + (r.minute - o.minute) / 4320)::float as log_3d
    from open_stories as o
    asof left join reads as r on o.counter_id = r.counter_id and o.minute >= r.minute
),

ranked as (
    select
        occurred_at,
        story,
        least(
            row_number() over (partition by occurred_at order by log_1h desc nulls last, story asc),
            row_number() over (partition by occurred_at order by log_6h desc nulls last, story asc),
            row_number() over (partition by occurred_at order by log_3d desc nulls last, story asc),
            2 * row_number() over (partition by occurred_at order by available_at desc nulls last, story asc),
            3 * row_number() over (partition by occurred_at order by total desc nulls last, story asc)
        )::integer as best_rank
    from heat
),

placed as (
    select occurred_at, story, row_number() over (partition by occurred_at order by best_rank, story) as place
    from ranked
)

select placed.occurred_at, a.article_id, placed.place
from placed
inner join articles as a on placed.story = hash(a.article_id)
