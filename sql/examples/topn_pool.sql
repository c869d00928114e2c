-- One row is a story's place in the queue for shortlists at some time.
-- Stories queue by their best rank among: most read in an hour, six hours, three days and ever, and newest.
-- place: From 1.
-- @cache
-- @tasks topn
with open_stories as (
    select c.occurred_at, c.article_id, a.available_at, epoch_us(c.occurred_at) // 60000000 as minute
    from topn_catalogue as c
    inner join articles as a on c.article_id = a.article_id
),

reads as (
    select * from story_heat
    where kind = 'read' and fold = 0
),

heat as (
    select
        o.occurred_at,
        o.article_id,
        hash(o.article_id) as tie_break,
        o.available_at,
        r.total,
        (ln(r.heat_1h) + (r.minute - o.minute) / 60)::float as log_1h,
        (ln(r.heat_6h) + (r.minute - o.minute) / 360)::float as log_6h,
        (ln(r.heat_3d) + (r.minute - o.minute) / 4320)::float as log_3d
    from open_stories as o
    asof left join reads as r on o.article_id = r.article_id and o.minute >= r.minute
),

ranked as (
    select
        occurred_at,
        article_id,
        tie_break,
        least(
            row_number() over (partition by occurred_at order by log_1h desc nulls last, tie_break asc),
            row_number() over (partition by occurred_at order by log_6h desc nulls last, tie_break asc),
            row_number() over (partition by occurred_at order by log_3d desc nulls last, tie_break asc),
            2 * row_number() over (partition by occurred_at order by available_at desc nulls last, tie_break asc),
            3 * row_number() over (partition by occurred_at order by total desc nulls last, tie_break asc)
        ) as best_rank
    from heat
)

select
    occurred_at,
    article_id,
    row_number() over (partition by occurred_at order by best_rank, tie_break) as place
from ranked
