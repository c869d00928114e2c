-- The list itself, and when it is made.
-- list_size: Stories in the impression.
-- device: An arbitrary number for the kind of device.
-- is_story_page: 1 if the list was shown on a story's page.
-- is_page_story: 1 if this is the story on whose page the list was shown.
-- is_page_section: 1 if it is in that story's section.
-- section_share: The share of the list's candidates that are in its section.
-- hour: Of the day (UTC).
-- weekday: 1 for Monday. Null for an impression: a week of them would only tell the days apart.
-- @cache
with placed as (
    select e.example_id, e.group_id, e.article_id, e.occurred_at, a.section
    from examples as e
    left join stored_story_basics as a on e.article_id = a.article_id
),

sections as (
    select group_id, section, count(*) / sum(count(*)) over (partition by group_id) as share
    from placed
    group by group_id, section
)

select
    e.example_id,
    l.list_size::float as list_size,
    (hash(l.device) % 251)::float as device,
    (l.page_article_id is not null)::float as is_story_page,
    coalesce(l.page_article_id = e.article_id, false)::float as is_page_story,
    (e.section = page.section)::float as is_page_section,
    sections.share::float as section_share,
    case when s.is_temporal then hour(e.occurred_at) end::float as hour,
    case when s.is_temporal and l.group_id is null then isodow(e.occurred_at) end::float as weekday
from placed as e
cross join settings as s
left join click_lists as l on e.group_id = l.group_id
left join sections on e.group_id = sections.group_id and e.section = sections.section
left join stored_story_basics as page on l.page_article_id = page.article_id
