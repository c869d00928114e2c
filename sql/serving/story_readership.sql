-- One row says in words how many readers had opened a story by the time of some list, over the shortest
-- stretch in which any did.
-- in_words: Such as 'most read in the last 3 hours'.
-- @cache
with moments as (
    select distinct occurred_at from stored_task_lists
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
    inner join stored_known_reads as r on m.occurred_at > r.known_at and r.is_counted
    inner join stretches on stretches.hours is null or r.read_at >= m.occurred_at - to_hours(stretches.hours)
    where r.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    group by all
)

select
    occurred_at,
    article_id,
    case
        when readers = max(readers) over (partition by occurred_at, hours) and readers > 1 then 'most read '
        when readers = 1 then 'read by 1 reader '
        else format('read by {:,} readers ', readers)
    end || words as in_words
from counts
qualify row_number() over (partition by occurred_at, article_id order by hours nulls last) = 1
