-- One row is an example, with how the reader behaved on that visit. It exists only after reading.
-- Times are the log of 1 + seconds.
-- dwell: The time on the page.
-- dwell_surplus: The time on the page, minus the reader's usual.
-- dwell_1: The time on the reader's latest rated page, minus their usual.
-- dwell_5: The time on the reader's latest 5 rated pages, minus their usual.
-- dwell_story: The time that others spent on the story, minus their usual.
-- dwell_feed: The time that readers spent on the feed's stories, minus their usual.
-- mouse: The time spent moving the mouse.
-- mouse_surplus: The time spent moving the mouse, minus the reader's usual.
-- pause: The time since the reader's latest rating, up to half an hour. It spans the visit, so it is not `history`.
-- @set implicit
with visits as (
    select
        t.*,
        case when r.page_ms >= 0 then ln(1 + r.page_ms / 1000)::float end as dwell,
        case when r.mouse_ms >= 0 then ln(1 + r.mouse_ms / 1000)::float end as mouse
    from rating_timeline as t
    inner join ratings as r on t.rating_id = r.rating_id
),

compared as (
    select
        *,
        (dwell - avg(dwell) filter (rating is not null) over reader)::float as dwell_surplus,
        (mouse - avg(mouse) filter (rating is not null) over reader)::float as mouse_surplus,
        case when rating is not null then dwell_surplus end as known_surplus
    from visits
    window reader as (partition by user_id order by moment_id rows between unbounded preceding and 1 preceding)
)

select
    example_id,
    dwell,
    dwell_surplus,
    coalesce(sum(known_surplus) over (reader range between 1 preceding and 1 preceding), 0) as dwell_1,
    coalesce(sum(known_surplus) over (reader range between 5 preceding and 1 preceding), 0) / 5 as dwell_5,
    coalesce(sum(known_surplus) over story, 0) / (count(known_surplus) over story + 2) as dwell_story,
    coalesce(sum(known_surplus) over feed, 0) / (count(known_surplus) over feed + 5) as dwell_feed,
    mouse,
    mouse_surplus,
    case when dwell is not null then pause end as pause
from compared
window
    reader as (partition by user_id order by reader_step),
    story as (partition by article_id order by moment_id rows between unbounded preceding and 1 preceding),
    feed as (partition by source order by moment_id rows between unbounded preceding and 1 preceding)
qualify example_id is not null
