-- One row says in words how many readers had opened a story by the time of some list, over the shortest
-- stretch in which any did.
-- buzz: Such as 'most read in the last 3 hours'.
-- @tasks topn
with moments as (
    select distinct lists.occurred_at
    from lists
    inner join settings as s on s.task = 'topn'
),

stretches as (
    select t.*
    from (
        values (3, 'in the last 3 hours'), (24, 'in the last 24 hours'), (168, 'in the last 7 days'), (null, 'so far')
    ) as t (hours, words)
    inner join settings as s on s.is_temporal or t.hours is null
),

counts as (
    select m.occurred_at, r.article_id, stretches.hours, stretches.words, count(*) as readers
    from moments as m
    inner join known_reads as r on m.occurred_at > r.known_at and r.is_counted
    inner join stretches on stretches.hours is null or r.read_at >= m.occurred_at - to_hours(stretches.hours)
    group by all
)

select
    occurred_at,
    article_id,
    case
        when readers = max(readers) over (partition by occurred_at, hours) and readers > 1 then 'most read '
        when readers = 1 then 'read by 1 reader '
        else format('read by {:,} readers ', readers)
    end || words as buzz
from counts
qualify row_number() over (partition by occurred_at, article_id order by hours nulls last) = 1
