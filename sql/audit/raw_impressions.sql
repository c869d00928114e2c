-- Lists known to have been shown, and the examples' own. An outcome that is not in yet is turned round.
with judged as (
    select
        i.*,
        coalesce(i.shown_at, timestamp '1970-01-01' + to_minutes(10 * i.group_id)) as clock_at,
        l.is_changed is true
        or coalesce(i.clicked_at, clock_at + interval 5 minute) >= h.outcomes_until as is_unknown
    from real_raw_impressions as i
    inner join audit_horizons as h on i.user_id = h.user_id
    left join audit_lists as l on i.group_id = l.group_id and l.log = 'impressions'
    where l.group_id is not null or clock_at < h.shown_until
)

select
    * exclude (clock_at, is_unknown) replace (
        is_clicked != is_unknown as is_clicked,
        case when not is_unknown then clicked_at end as clicked_at
    )
from judged
