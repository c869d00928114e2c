-- One row counts the readers who moved on to a story from a list's page, or from its reader's last story, in the two
-- weeks before the list. A move weighs exp(-age / T). Bots are left out.
-- article_id: The story that they opened next.
-- Each `moves_*` column has one of the time scales in `decay_scales`.
-- @cache
with own_reads as (
    select user_id, known_at, arg_max(article_id, read_number) as article_id
    from stored_known_reads
    where user_id in (select l.user_id from stored_task_lists as l)
    group by all
),

origins as (
    select l.group_id, l.occurred_at, coalesce(r.article_id, l.page_article_id) as from_id
    from stored_task_lists as l
    asof left join own_reads as r on l.user_id = r.user_id and l.occurred_at > r.known_at
),

moments as (
    select distinct from_id, occurred_at from origins
),

-- A day's moves before the first list are summed, and then those from each list's time to the next.
span as (
    select
        min(occurred_at)::date - 14 as first_day,
        max(occurred_at) as last_at,
        min(occurred_at) as first_at,
        case
            when bool_and(occurred_at = occurred_at::date) then 1440
            when max(minute(occurred_at)) = 0 then 60
            when max(minute(occurred_at) % 15) = 0 then 15
            else 1
        end as step
    from stored_task_lists
),

moves as (
    select
        r.move_from_id as from_id,
        r.article_id,
        max(r.known_at) as known_at,
        max(r.known_at)::date::timestamp as day_at,
        struct_pack(
            minutes := min(columns('^decayed_(15m|1h|6h|3d)')),
            amount := sum(exp(epoch(r.read_at - r.known_at::date) / 60 / columns('^decayed_(15m|1h|6h|3d)')))
        ) as "moves_\1"
    from stored_known_reads as r
    cross join stored_decay_scales
    where
        r.known_at >= (select span.first_day from span)
        and r.known_at < (select span.last_at from span)
        and r.move_from_id in (select moments.from_id from moments)
        and r.is_counted
        and r.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    group by
        r.move_from_id,
        r.article_id,
        r.known_at::date,
        case
            when r.known_at >= (select span.first_at from span)
                then epoch_us(r.known_at) // 60000000 // (select span.step from span)
        end
),

counted as (
    select
        t.from_id,
        t.occurred_at,
        m.article_id,
        sum(
            columns('^moves_.*')['amount'] * exp(epoch(m.day_at - t.occurred_at) / 60 / columns('^moves_.*')['minutes'])
        )::float as "\0"
    from moments as t
    inner join moves as m on t.from_id = m.from_id
    where t.occurred_at > m.known_at and m.day_at >= t.occurred_at::date - 14
    group by t.from_id, t.occurred_at, m.article_id
)

select o.group_id, c.* exclude (from_id, occurred_at)  -- noqa: RF02
from origins as o
inner join counted as c on o.from_id = c.from_id and o.occurred_at = c.occurred_at
