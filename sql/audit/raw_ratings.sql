-- Known ratings, and the examples' own visits. A changed rating goes to the far end of the scale.
with scale as (
    select min(rating) as low, greatest(max(rating), min(rating) + 1) as high from real_raw_ratings
)

select
    r.* replace (
        case
            when l.is_changed is not true then r.rating
            when r.rating > (scale.low + scale.high) / 2 then scale.low
            else scale.high
        end as rating
    )
from real_raw_ratings as r
inner join audit_horizons as h on r.user_id = h.user_id
left join audit_lists as l on r.row_id = l.group_id and l.log = 'ratings'
cross join scale
where
    l.group_id is not null
    or coalesce(r.rated_at, timestamp '1970-01-01' + to_minutes(10 * r.row_id)) < h.outcomes_until
