-- Whether readers like this one have opened the story. Two readers are alike by the stories that both had read
-- before the example, counting the reader's long history and the first thirty readers of each story in it.
-- alike_sum: The likeness of the story's last twenty readers, summed.
-- alike_recent: That sum, with a read weighing exp(-age / 12 hours).
-- alike_mean: The mean likeness of those readers.
-- alike_max: The greatest likeness of one of those readers.
-- @tasks topn
with batch as (
    select e.*
    from examples as e
    inner join settings as s on s.task = 'topn'
),

audiences as (
    select * from panel_reads
),

moments as (
    select distinct occurred_at, article_id from batch
),

last_readers as (
    select m.occurred_at, m.article_id, a.user_id, a.read_number, epoch(m.occurred_at - a.known_at) / 3600 as hours
    from moments as m
    inner join audiences as a on m.article_id = a.article_id and m.occurred_at > a.known_at
    qualify row_number() over (partition by m.occurred_at, m.article_id order by a.nth desc) <= 20
),

tested as (
    select distinct group_id, occurred_at from batch
),

alike as (
    select t.group_id, a.user_id, sum(1 / sqrt(r.recency + 10)) as shared
    from tested as t
    inner join list_profiles as p on t.group_id = p.group_id
    inner join profile_reads as r on p.profile_id = r.profile_id
    inner join audiences as a on r.article_id = a.article_id and t.occurred_at > a.known_at
    where a.nth <= 30
    group by all
)

select
    e.example_id,
    sum(coalesce(alike.shared, 0) / sqrt(l.read_number + 10))::float as alike_sum,
    sum(coalesce(alike.shared, 0) / sqrt(l.read_number + 10) * exp(-l.hours / 12))::float as alike_recent,
    avg(coalesce(alike.shared, 0) / sqrt(l.read_number + 10))::float as alike_mean,
    max(coalesce(alike.shared, 0) / sqrt(l.read_number + 10))::float as alike_max
from batch as e
inner join last_readers as l on e.occurred_at = l.occurred_at and e.article_id = l.article_id
left join alike on e.group_id = alike.group_id and l.user_id = alike.user_id
group by all
