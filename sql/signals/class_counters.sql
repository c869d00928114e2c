-- One row is how a class had done, as it stood at the start of an hour after which that had changed. Bots are left out.
-- To read it, ASOF join on `class` and `counted_at`. It is right at the times of the current lists.
-- counted_at: The start of the hour.
-- log_lift: ln of the class's clicks over its clicks by chance, smoothed: P(class | clicked) / P(class | shown).
-- reads_6h: First reads of its stories in the last six hours.
-- @cache
with span as (
    select case when bool_and(s.is_temporal) then min(l.occurred_at)::date - 1 else date '1969-01-01' end as midnight
    from stored_task_lists as l
    cross join settings as s
),

-- Days well before the first list are read from their sums. Their reads are too old to count.
parts as (
    select kind, article_id, fold, counted_at, counts_until, total as amount from stored_story_day_counts
    where kind in ('click', 'expected') and counted_at <= (select span.midnight::timestamp from span)
    union all
    select kind, article_id, fold, counted_at, counts_until, amount from stored_story_counts
    where kind in ('click', 'expected', 'read') and counted_at > (select span.midnight::timestamp from span)
),

hourly as (
    select
        c.article_id,
        c.fold,
        (epoch_us(c.counted_at) // 60000000 + 59) // 60 as hour,
        sum(case when c.kind = 'click' then c.amount else 0 end) as clicks,
        sum(case when c.kind = 'expected' then c.amount else 0 end) as expected,
        sum(case when c.kind = 'read' then c.amount else 0 end) as reads
    from parts as c
    where c.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    group by all
),

counts as (
    select c.class, h.fold, h.hour, sum(h.clicks) as clicks, sum(h.expected) as expected, sum(h.reads) as reads
    from hourly as h
    inner join stored_article_classes as c on h.article_id = c.article_id
    group by all
),

-- A read is taken off again six hours on.
changes as (
    select * from counts
    union all
    select class, fold, hour + 6, 0, 0, -reads from counts
    where reads > 0
)

select
    class,
    make_timestamp(hour * 3600000000) as counted_at,
    ln((sum(sum(clicks)) over so_far + 5) / (sum(sum(expected)) over so_far + 5)) as log_lift,
    sum(sum(reads)) over so_far as reads_6h
from changes
group by class, fold, hour
window so_far as (partition by class, fold order by hour rows unbounded preceding)
