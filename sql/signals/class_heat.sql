-- One row is how a class had done by the start of an hour in which some example falls.
-- hour: Hours since 1970.
-- log_lift: ln of the class's clicks over its clicks by chance, smoothed: P(class | clicked) / P(class | shown).
-- trend: First reads of its stories in the last six hours.
-- @cache
-- @tasks click topn
with hourly as (
    select article_id, fold, (minute + 59) // 60 as hour, kind, sum(amount) as amount
    from crowd_counts
    where kind in ('click', 'expected', 'read')
    group by all
),

moments as (
    select distinct article_id, fold, minute // 60 as hour from example_minutes
),

counts as (
    select
        c.class,
        f.fold,
        f.hour,
        coalesce(sum(f.amount) filter (f.kind = 'click'), 0) as clicks,
        coalesce(sum(f.amount) filter (f.kind = 'expected'), 0) as expected,
        coalesce(sum(f.amount) filter (f.kind = 'read'), 0) as reads,
        bool_or(f.kind is null) as is_wanted
    from (
        from hourly
        union all by name
        from moments
    ) as f
    inner join article_classes as c on f.article_id = c.article_id
    group by all
)

select
    class,
    fold,
    hour,
    ln((sum(clicks) over ever + 5) / (sum(expected) over ever + 5)) as log_lift,
    sum(reads) over (partition by class, fold order by hour range 5 preceding) as trend
from counts
window ever as (partition by class, fold order by hour rows unbounded preceding)
qualify is_wanted
