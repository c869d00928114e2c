-- Whether readers like this one have opened the story. Two readers are alike by the stories that both had read
-- before the example, counting the reader's long history and the first thirty readers of each story in it.
-- alike_sum: The likeness of the story's last twenty readers, summed.
-- alike_recent: That sum, with a read weighing exp(-age / 12 hours).
-- alike_mean: The mean likeness of those readers.
-- alike_max: The greatest likeness of one of those readers.
-- @cache
-- @tasks topn
with batch as (
    select e.example_id, e.group_id, e.occurred_at, hash(e.article_id) as story
    from examples as e
    inner join settings as s on s.task = 'topn'
),

-- Millions of rows carry these ids, so they are numbers.
audiences as (
    select hash(article_id) as story, hash(user_id) as reader, known_at, read_number, nth from panel_reads
),

moments as (
    select distinct occurred_at, story from batch
),

latest as (
    select m.*, unnest(generate_series(greatest(sizes.readers - 19, 1), sizes.readers)) as nth
    from moments as m
    asof inner join panel_counts as sizes on m.story = sizes.story and m.occurred_at > sizes.known_at
),

last_readers as (
    select
        c.occurred_at,
        c.story,
        a.reader,
        1 / sqrt(a.read_number + 10) as weight,
        exp(-epoch(c.occurred_at - a.known_at) / 3600 / 12) as freshness
    from latest as c
    inner join audiences as a on c.story = a.story and c.nth = a.nth
),

first_readers as (
    select story, reader, known_at from audiences
    where nth <= 30 and reader in (select last_readers.reader from last_readers)
),

long_reads as (
    select lists.group_id, lists.occurred_at, hash(r.article_id) as story, 1 / sqrt(r.recency + 10) as weight
    from lists
    inner join list_profiles as p on lists.group_id = p.group_id
    inner join profile_reads as r on p.profile_id = r.profile_id
),

alike as (
    select hash(r.group_id, a.reader) as pair, sum(r.weight) as shared
    from long_reads as r
    inner join first_readers as a on r.story = a.story and r.occurred_at > a.known_at
    group by all
),

likeness as (
    select e.example_id, l.freshness, coalesce(alike.shared, 0) * l.weight as value
    from batch as e
    inner join last_readers as l on e.occurred_at = l.occurred_at and e.story = l.story
    left join alike on hash(e.group_id, l.reader) = alike.pair
)

select
    example_id,
    sum(value)::float as alike_sum,
    sum(value * freshness)::float as alike_recent,
    avg(value)::float as alike_mean,
    max(value)::float as alike_max
from likeness
group by all
