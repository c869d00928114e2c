-- One row is a true statement that speaks for an example's story: the most personal one that holds.
-- It describes the evidence; it is not a trace of the model's arithmetic.
with shelves as (
    select
        article_id,
        coalesce('in ' || section, 'from ' || source) as shelf
    from articles
),

habits as (
    select r.group_id, shelves.shelf, count(*) as stories, sum(count(*)) over (partition by r.group_id) as total
    from already_read as r
    inner join shelves on r.article_id = shelves.article_id
    group by r.group_id, shelves.shelf
),

likes as (
    select l.example_id, l.like_id, a.title
    from story_likeness as l
    inner join articles as a on l.like_id = a.article_id
    where l.cosine >= 0.2
)

select
    e.example_id,
    coalesce(
        'like "' || likes.title || '", which they read ' || case
            when r.read_at is null or not s.is_temporal then 'earlier'
            when r.read_at > e.occurred_at - interval 6 day then 'on ' || dayname(r.read_at)
            else 'on ' || strftime(r.read_at, '%-d %B %Y')
        end,
        case
            when habits.stories >= 3 and habits.stories >= habits.total / 4
                then habits.shelf || format(', as are {} of the {} stories they read', habits.stories, habits.total)
        end,
        readership.in_words,
        'published on ' || strftime(a.published_at, '%-d %B %Y'),
        'not yet read by them'
    ) as reason
from examples as e
cross join settings as s
inner join articles as a on e.article_id = a.article_id
inner join shelves on e.article_id = shelves.article_id
left join likes on e.example_id = likes.example_id
left join already_read as r on e.group_id = r.group_id and likes.like_id = r.article_id
left join habits on e.group_id = habits.group_id and shelves.shelf = habits.shelf
left join story_readership as readership
    on e.occurred_at = readership.occurred_at and e.article_id = readership.article_id
