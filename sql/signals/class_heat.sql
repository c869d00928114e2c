-- One row is how a class had done, as it stood at the start of an hour after which that had changed.
-- hour: Hours since 1970.
-- log_lift: ln of the class's clicks over its clicks by chance, smoothed: P(class | clicked) / P(class | shown).
-- reads: First reads of its stories so far.
-- @cache
-- @tasks click topn
with hourly as (
    select
        article_id,
        fold,
        (minute + 59) // 60 as hour,
        sum(case when kind = 'click' then amount else 0 end) as clicks,
        sum(case when kind = 'expected' then amount else 0 end) as expected,
        sum(case when kind = 'read' then amount else 0 end) as reads
    from crowd_counts
    where kind in ('click', 'expected', 'read')
    group by all
),

counts as (
    select c.class, h.fold, h.hour, sum(h.clicks) as clicks, sum(h.expected) as expected, sum(h.reads) as reads
    from hourly as h
    inner join article_classes as c on h.article_id = c.article_id
    group by all
)

select
    class,
    fold,
    hour,
    ln((sum(clicks) over so_far + 5) / (sum(expected) over so_far + 5)) as log_lift,
    sum(reads) over so_far as reads
from counts
window so_far as (partition by class, fold order by hour rows unbounded preceding)
