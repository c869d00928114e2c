-- One row is one of the ten stories with the most new readers in a stretch before some list's time, if it had at least
-- five. The stretches are 3 and 24 hours and, in a file small enough for that to be quick, a week.
-- hours: The stretch's length.
-- readers: How many first opened the story in it.
-- is_first: Whether it is so far ahead of the next that counting second visits would hardly change that.
-- @cache
with moments as (
    select distinct l.occurred_at from stored_task_lists as l
    inner join settings as s on s.is_temporal and s.replay = 'live'
),

stretches as (
    select m.occurred_at, lengths.hours, m.occurred_at - to_hours(lengths.hours) as from_at
    from moments as m
    cross join (values (3), (24), (168)) as lengths (hours)
    where lengths.hours <= 24 or (select count(*) from stored_story_counts) < 500000
),

totals as (
    select t.occurred_at, t.hours, c.article_id, sum(c.amount)::bigint as readers
    from stretches as t
    inner join stored_story_counts as c on t.from_at < c.counted_at and t.occurred_at >= c.counted_at
    where
        c.kind = 'read'
        and c.counted_at > (select min(stretches.from_at) from stretches)
        and c.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    group by all
)

select
    *,
    row_number() over by_readers = 1 and readers >= 1.25 * lead(readers, 1, 0) over by_readers as is_first
from totals
window by_readers as (partition by occurred_at, hours order by readers desc, article_id asc)
qualify row_number() over by_readers <= 10 and readers >= 5
