-- One row: whether the logs have times, and where their publisher cut them.
-- held_out_from: The start of the impressions that were set aside for testing, if others come before them.
-- @cache
select
    exists (
        from ratings
        where ratings.rated_at is not null
    )
    or exists (
        from events
        where events.occurred_at is not null
    )
    or coalesce(bool_or(l.has_time), false) as is_temporal,
    nullif(
        min(l.occurred_at) filter (l.is_held_out and l.is_labelled), min(l.occurred_at) filter (l.is_labelled)
    ) as held_out_from
from click_lists as l
