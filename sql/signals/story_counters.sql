-- One row is a story's running count of one kind of fact, as it stood when the count last changed. Bots are left out.
-- To read it, ASOF join on `article_id` and `counted_at`, as `features_popularity` does. It is right at the times of
-- the current lists; rows that none of them needs are added into others.
-- Each `decayed_*` column is the count with a fact weighing exp(-age / T). It holds the `amount`, and T in `minutes`.
-- kind: As in `story_counts`.
-- counted_at: When the count changed.
-- total: The count with no decay.
-- @cache
with span as (
    select
        case when bool_and(s.is_temporal) then epoch_us(min(l.occurred_at)) // 300000000 * 5 else -1 end
            as first_minute,
        date_trunc('day', make_timestamp(first_minute * 60000000))::timestamp as first_midnight,
        case when bool_and(s.is_temporal) then max(l.occurred_at) else timestamp '9999-01-01' end as last_at,
        case
            when bool_and(l.occurred_at = l.occurred_at::date) then 1440
            when max(minute(l.occurred_at)) = 0 then 60
            when max(minute(l.occurred_at) % 15) = 0 then 15
            else 1
        end as step,
        max(greatest(s.test_from, s.bots_known_by)) as bots_known_by
    from stored_task_lists as l
    cross join settings as s
),

-- Whole days before the first list are read from their sums. A row's amounts are as they weigh at `counted_at`.
parts as not materialized (
    select * exclude (first_at) from stored_story_day_counts
    where counted_at <= (select span.first_midnight from span)
    union all by name
    select
        c.* exclude (amount, chance, on_page),  -- noqa: RF02
        c.counted_at as last_at,
        c.amount as total,
        struct_pack(minutes := columns('^decayed_.*'), amount := c.amount) as "\0",
        struct_pack(minutes := scales.decayed_3h, amount := c.chance) as chance_3h,
        struct_pack(minutes := scales.decayed_3h, amount := c.on_page) as on_page_3h
    from stored_story_counts as c
    cross join stored_decay_scales as scales
    where c.counted_at > (select span.first_midnight from span) and c.counted_at <= (select span.last_at from span)
),

counts as not materialized (
    select parts.*, (epoch_us(parts.last_at) // 60000000)::integer as minute
    from parts
    where parts.counts_until > (select span.bots_known_by from span)
),

-- All that a story had before the first list becomes one row, at its last minute.
openings as (
    select c.kind, c.article_id, max(c.minute) as minute
    from counts as c
    where c.minute <= (select span.first_minute from span)
    group by all
),

-- A running sum of decayed facts is a running sum of exp(time / T), scaled back at the end. That would overflow, so
-- time starts again with each era of four days. The minutes from one list to the next share a row.
placed as (
    select
        c.* exclude (minute),
        greatest(c.minute, o.minute) as minute,
        (greatest(c.minute, o.minute) - 1) // (select span.step from span) as tick,
        (greatest(c.minute, o.minute) - 1) // 5760 * 5760 as era,
        epoch_us(c.counted_at) // 60000000 - era as into_era
    from counts as c
    left join openings as o on c.kind = o.kind and c.article_id = o.article_id
),

weighed as (
    select
        kind,
        article_id,
        fold,
        era,
        max(minute) as minute,
        sum(total) as total,
        struct_pack(
            minutes := min(columns('.*_\d+[mhd]$')['minutes']),
            amount := sum(columns('.*_\d+[mhd]$')['amount'] * exp(into_era / columns('.*_\d+[mhd]$')['minutes']))
        ) as "\0"
    from placed
    group by kind, article_id, fold, era, tick
),

eras as (
    select
        kind,
        article_id,
        fold,
        era,
        sum(total) as total,
        struct_pack(
            minutes := min(columns('.*_\d+[mhd]$')['minutes']), amount := sum(columns('.*_\d+[mhd]$')['amount'])
        ) as "\0"
    from weighed
    group by kind, article_id, fold, era
),

earlier as (
    select e.*, later.era as later_era
    from eras as e
    inner join eras as later using (kind, article_id, fold)
    where later.era > e.era
),

-- Each era opens with a row that holds what the earlier ones carry into it.
opened as (
    select * from weighed
    union all by name
    select
        kind,
        article_id,
        fold,
        later_era as era,
        sum(total) as total,
        struct_pack(
            minutes := min(columns('.*_\d+[mhd]$')['minutes']),
            amount := sum(
                columns('.*_\d+[mhd]$')['amount'] * exp((era - later_era) / columns('.*_\d+[mhd]$')['minutes'])
            )
        ) as "\0"
    from earlier
    group by kind, article_id, fold, later_era
)

select
    kind,
    article_id,
    make_timestamp(minute::bigint * 60000000) as counted_at,
    sum(total) over so_far as total,
    struct_pack(
        minutes := columns('.*_\d+[mhd]$')['minutes'],
        amount := sum(columns('.*_\d+[mhd]$')['amount']) over so_far
        * exp((era - minute) / columns('.*_\d+[mhd]$')['minutes'])
    ) as "\0"
from opened
window so_far as (partition by hash(kind, article_id, fold, era) order by minute nulls first rows unbounded preceding)
qualify minute is not null
