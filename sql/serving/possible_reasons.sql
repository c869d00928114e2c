-- One row is a true statement, worded for the reader, that speaks for an example's story. None names a day or a date,
-- which would depend on where the reader is.
-- preference: The lower, the more it tells the reader.
-- subject: Statements with the same subject sound alike.
-- allowed: How often a list should use that subject.
-- strength: How well the statement fits, among those with its subject.
with batch as (
    select e.example_id, e.group_id, e.article_id, e.occurred_at, e.user_id is not null as has_reader, l.page_article_id
    from examples as e
    inner join stored_task_lists as l on e.group_id = l.group_id
),

-- A section that is a number or a code_name means nothing to a reader.
stories as not materialized (
    select
        article_id,
        published_at,
        withdrawn_at,
        list_filter([section, source], lambda name: regexp_full_match(name, '[^_]*\pL[^_]*'))[1] as shelf
    from stored_story_basics
),

offered as (
    select batch.*, stories.shelf, epoch(batch.occurred_at - stories.published_at) / 3600 as hours_old
    from batch
    left join stories on batch.article_id = stories.article_id
),

habits as (
    select r.group_id, stories.shelf, count(*) as reads, reads / sum(reads) over (partition by r.group_id) as share
    from already_read as r
    inner join stories on r.article_id = stories.article_id
    group by r.group_id, stories.shelf
),

likes as (
    select batch.example_id, batch.has_reader, l.like_id, l.cosine, a.title
    from story_likeness as l
    inner join batch on l.example_id = batch.example_id
    inner join stories on l.like_id = stories.article_id
    -- `articles` would bring every story's text with it.
    inner join raw_articles as a on l.like_id = a.article_id and a.is_current
    where a.title is not null and stories.withdrawn_at is null
),

moves as (
    select batch.example_id, count(*) as readers
    from batch
    inner join stored_known_reads as r on batch.page_article_id = r.move_from_id and batch.article_id = r.article_id
    where
        not batch.has_reader
        and r.known_at >= (select min(b.occurred_at) - interval 1 day from batch as b)
        and r.known_at < batch.occurred_at
        and r.is_counted
        and r.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    group by all
)

select
    example_id,
    case when has_reader then 'Related to “' || title || '”, which you read' else 'Related to this story' end as reason,
    1 as preference,
    'like ' || like_id as subject,
    case when has_reader then 1 else 3 end as allowed,
    cosine as strength
from likes
union all
select example_id, 'Often read after this story', 3, 'next', 3, readers
from moves
where readers >= 5
union all
select o.example_id, 'From ' || o.shelf || ', which you often read', 3, 'habit ' || o.shelf, 2, h.share
from offered as o
inner join habits as h on o.group_id = h.group_id and o.shelf = h.shelf
where h.reads >= 3 and h.share >= 0.25
union all
select
    batch.example_id,
    case when r.is_first then 'The most read story' else 'One of the most read stories' end
    || ' of the past ' || case when r.hours = 168 then 'week' else r.hours || ' hours' end,
    case when r.is_first then 2 else 4 end + r.hours / 1000,
    concat('most read ', r.hours, r.is_first),
    case when r.is_first then 1 else 2 end,
    r.readers
from batch
inner join story_readership as r on batch.occurred_at = r.occurred_at and batch.article_id = r.article_id
union all
select example_id, format('Read by {:,} people', readers), 5, 'readers', 3, readers
from reader_totals
where readers >= 10
union all
select
    example_id,
    case
        when hours_old < 1 then 'Just published'
        when hours_old < 2 then 'Published an hour ago'
        when hours_old < 48 then format('Published {} hours ago', floor(hours_old)::integer)
        else format('Published {} days ago', floor(hours_old / 24)::integer)
    end,
    6,
    'age',
    3,
    -hours_old
from offered
where hours_old between 0 and 24 * 7
union all
select example_id, 'More from ' || shelf, 7, 'shelf ' || shelf, 2, 0
from offered
where shelf is not null
