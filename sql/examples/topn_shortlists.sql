-- One row is a candidate for a reader's top ten: one of the first stories in the queue that they have not opened.
-- Models built on features rank these, and put every other story below them.
-- @tasks topn
with batch as (
    select * from lists
),

queue as (
    select * from topn_pool
),

wanted as (
    select l.stories
    from shortlist_length as l
    inner join settings as s on s.task = 'topn'
),

barred as (
    select b.group_id, p.place, row_number() over (partition by b.group_id order by p.place) as nth
    from topn_barred as b
    inner join batch on b.group_id = batch.group_id
    inner join queue as p on batch.occurred_at = p.occurred_at and b.article_id = p.article_id
),

-- A reader goes one place deeper into the queue for each story that they must pass over.
passed as (
    select barred.group_id, list(barred.place) as places
    from barred
    inner join wanted on barred.place - barred.nth < wanted.stories
    group by all
),

places as (
    select
        batch.*,
        coalesce(passed.places, []) as passed_places,
        unnest(generate_series(1, wanted.stories + coalesce(len(passed.places), 0))) as place
    from batch
    cross join wanted
    left join passed on batch.group_id = passed.group_id
)

select places.group_id, places.user_id, p.article_id, places.occurred_at, places.split, places.fold
from places
inner join queue as p on places.occurred_at = p.occurred_at and places.place = p.place
where not list_contains(places.passed_places, places.place)
