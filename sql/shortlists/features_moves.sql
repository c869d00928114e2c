-- How readers move to this story from others, within 30 minutes. The origin is the list's page, or its reader's last
-- story. A move weighs exp(-age / T).
-- moves_1h: Moves from the origin to this story, with T = 1 hour.
-- moves_6h: The same, with T = 6 hours.
-- moves_3d: The same, with T = 3 days.
-- share_6h: `moves_6h` as a share of all moves from the origin, smoothed.
-- share_3d: The same for `moves_3d`.
-- from_origin: `moves_3d` as a share of this story's reads, smoothed.
-- origin_hours: How old the origin is.
-- hours_newer: How much later than the origin this story came out.
-- age_to_away: This story's age over the time since the reader's last read. Under 1, it is new to them.
-- @cache
with totals as (
    select group_id, sum(moves_6h) as moves_6h, sum(moves_3d) as moves_3d from onward_moves
    group by all
),

origins as (
    select r.group_id, r.read_at, a.available_at
    from recent_reads as r
    inner join stored_story_basics as a on r.article_id = a.article_id
    where r.recency = 1
)

select
    e.example_id,
    coalesce(m.moves_1h, 0) as moves_1h,
    coalesce(m.moves_6h, 0) as moves_6h,
    coalesce(m.moves_3d, 0) as moves_3d,
    coalesce(m.moves_6h / (totals.moves_6h + 3), 0)::float as share_6h,
    coalesce(m.moves_3d / (totals.moves_3d + 3), 0)::float as share_3d,
    coalesce(m.moves_3d / (p.reads_3d + 3), 0)::float as from_origin,
    (epoch(e.occurred_at - origins.available_at) / 3600)::float as origin_hours,
    (epoch(a.available_at - origins.available_at) / 3600)::float as hours_newer,
    (epoch(e.occurred_at - a.available_at) / (epoch(e.occurred_at - origins.read_at) + 1))::float as age_to_away
from examples as e
inner join features_popularity as p on e.example_id = p.example_id
left join stored_story_basics as a on e.article_id = a.article_id
left join onward_moves as m on e.group_id = m.group_id and e.article_id = m.article_id
left join totals on e.group_id = totals.group_id
left join origins on e.group_id = origins.group_id
