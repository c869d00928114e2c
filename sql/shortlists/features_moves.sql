-- How readers move to this story from others, within 30 minutes. The origin is the list's page, or its reader's last
-- story. A move or a read weighs exp(-age / T).
-- moves_15m: Moves from the origin to this story, with T = 15 minutes.
-- moves_1h: The same, with T = 1 hour.
-- moves_6h: The same, with T = 6 hours.
-- moves_3d: The same, with T = 3 days.
-- share_15m: `moves_15m` as a share of all moves from the origin, smoothed.
-- share_1h: The same for `moves_1h`.
-- share_6h: The same for `moves_6h`.
-- share_3d: The same for `moves_3d`.
-- lift: `moves_6h` over what the story's share of its list's reads would give, smoothed.
-- from_origin: `moves_3d` as a share of this story's reads, smoothed.
-- reads_ratio: Its reads with T = 15 minutes, over the list's greatest.
-- origin_moves_15m: All moves from the origin, with T = 15 minutes.
-- origin_moves_1h: The same, with T = 1 hour.
-- origin_moves_6h: The same, with T = 6 hours.
-- origin_reads_15m: First reads of the origin, with T = 15 minutes.
-- origin_reads_1h: The same, with T = 1 hour.
-- origin_reads_6h: The same, with T = 6 hours.
-- origin_hours: How old the origin is.
-- hours_newer: How much later than the origin this story came out.
-- age_to_away: This story's age over the time since the reader's last read. Under 1, it is new to them.
-- @cache
with totals as (
    select group_id, round(sum(columns('^moves_.*')), 3)::float as "\0" from onward_moves
    group by group_id
),

read_counters as (
    select * from story_counters
    where kind = 'read'
),

origins as (
    select
        r.group_id,
        r.read_at,
        a.available_at,
        round(
            columns('^decayed_(15m|1h|6h)')['amount']
            * exp(date_diff('minute', l.counted_at, c.counted_at) / columns('^decayed_(15m|1h|6h)')['minutes']),
            3
        )::float as "reads_\1"
    from recent_reads as r
    inner join lists as l on r.group_id = l.group_id
    inner join stored_story_basics as a on r.article_id = a.article_id
    asof left join read_counters as c on r.article_id = c.article_id and l.counted_at >= c.counted_at
    where r.recency = 1
),

-- Rounding ends the long tail of moves that have all but faded.
moved as (
    select
        e.example_id,
        e.group_id,
        e.article_id,
        e.occurred_at,
        round(coalesce(columns('^moves_.*'), 0), 3)::float as "\0"
    from examples as e
    left join onward_moves using (group_id, article_id)  -- noqa: ST11
)

select
    m.example_id,
    m.moves_15m,
    m.moves_1h,
    m.moves_6h,
    m.moves_3d,
    coalesce(m.moves_15m / (totals.moves_15m + 1), 0) as share_15m,
    coalesce(m.moves_1h / (totals.moves_1h + 1), 0) as share_1h,
    coalesce(m.moves_6h / (totals.moves_6h + 3), 0) as share_6h,
    coalesce(m.moves_3d / (totals.moves_3d + 3), 0) as share_3d,
    ((m.moves_6h + 0.3) / (
        coalesce(totals.moves_6h * p.reads_6h / nullif(sum(p.reads_6h) over whole_list, 0), 0) + 0.3
    ))::float as lift,
    m.moves_3d / (p.reads_3d + 3) as from_origin,
    p.reads_15m / nullif(max(p.reads_15m) over whole_list, 0) as reads_ratio,
    coalesce(totals.moves_15m, 0) as origin_moves_15m,
    coalesce(totals.moves_1h, 0) as origin_moves_1h,
    coalesce(totals.moves_6h, 0) as origin_moves_6h,
    coalesce(origins.reads_15m, 0) as origin_reads_15m,
    coalesce(origins.reads_1h, 0) as origin_reads_1h,
    coalesce(origins.reads_6h, 0) as origin_reads_6h,
    (epoch(m.occurred_at - origins.available_at) / 3600)::float as origin_hours,
    (epoch(a.available_at - origins.available_at) / 3600)::float as hours_newer,
    (epoch(m.occurred_at - a.available_at) / (epoch(m.occurred_at - origins.read_at) + 1))::float as age_to_away
from moved as m
inner join features_popularity as p on m.example_id = p.example_id
left join stored_story_basics as a on m.article_id = a.article_id
left join totals on m.group_id = totals.group_id
left join origins on m.group_id = origins.group_id
window whole_list as (partition by m.group_id)
