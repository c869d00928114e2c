-- Whether readers like this one have opened the story. Two readers are alike by the stories that both had read
-- before that day, counting the reader's long history and the first thirty readers of each story in it.
-- alike_sum: The likeness of the story's last twenty readers, summed.
-- alike_recent: That sum, with a read weighing exp(-age / 12 hours).
-- alike_mean: The mean likeness of those readers.
-- alike_max: The greatest likeness of one of those readers.
-- @cache
with batch as (
    select e.example_id, p.profile_id, e.occurred_at, e.article_id
    from examples as e
    inner join list_profiles as p on e.group_id = p.group_id
    inner join settings as s on s.task = 'topn'
),

moments as (
    select distinct occurred_at, article_id from batch
),

-- `nth` counts a story's readers from 1, in the order that they became known.
panel as (
    select
        article_id,
        reader_number,
        known_at,
        read_number,
        row_number() over (partition by article_id order by known_at, reader_number) as nth
    from panel_reads
    where
        article_id in (
            select moments.article_id from moments
            union
            select r.article_id from profile_reads as r
        )
),

sizes as (
    select article_id, known_at, max(nth) as readers from panel
    where article_id in (select moments.article_id from moments)
    group by all
),

latest as (
    select m.*, unnest(generate_series(greatest(sizes.readers - 19, 1), sizes.readers)) as nth
    from moments as m
    asof inner join sizes on m.article_id = sizes.article_id and m.occurred_at > sizes.known_at
),

last_readers as (
    select
        c.occurred_at,
        c.article_id,
        a.reader_number,
        1 / sqrt(a.read_number + 10) as weight,
        exp(-epoch(c.occurred_at - a.known_at) / 3600 / 12) as freshness
    from latest as c
    inner join panel as a on c.article_id = a.article_id and c.nth = a.nth
),

first_readers as (
    select article_id, reader_number, known_at from panel
    where nth <= 30 and reader_number in (select last_readers.reader_number from last_readers)
),

profiles as (
    select distinct profile_id, day_at from list_profiles
),

alike as (
    select p.profile_id, a.reader_number, sum(1 / sqrt(r.recency + 10)) as shared
    from profiles as p
    inner join profile_reads as r on p.profile_id = r.profile_id
    inner join first_readers as a on r.article_id = a.article_id and p.day_at > a.known_at
    group by all
),

likeness as (
    select e.example_id, l.freshness, coalesce(alike.shared, 0) * l.weight as value
    from batch as e
    inner join last_readers as l on e.occurred_at = l.occurred_at and e.article_id = l.article_id
    left join alike on e.profile_id = alike.profile_id and l.reader_number = alike.reader_number
)

select
    example_id,
    sum(value)::float as alike_sum,
    sum(value * freshness)::float as alike_recent,
    avg(value)::float as alike_mean,
    max(value)::float as alike_max
from likeness
group by all
