-- How old the story is. Null for data with no times.
-- hours: Since it was published, else since it was first known to be shown or read; 0 if neither is known.
-- logged_hours: Since it was first known to be shown or read.
-- @cache
with ages as (
    select
        e.example_id,
        epoch(e.occurred_at - a.published_at) / 3600 as published_hours,
        date_diff('minute', f.counted_at, e.counted_at) / 60 as logged_hours
    from examples as e
    inner join settings as s on s.is_temporal
    left join stored_story_basics as a on e.article_id = a.article_id
    left join story_debuts as f on e.article_id = f.article_id
)

select
    example_id,
    case when published_hours > 0 then published_hours else greatest(logged_hours, 0) end::float as hours,
    case when logged_hours >= 0 then logged_hours end::float as logged_hours
from ages
