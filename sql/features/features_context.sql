-- The list itself, and when it is made.
-- list_size: Stories in the impression.
-- device: An arbitrary number for the kind of device.
-- is_story_page: 1 if the list was shown on a story's page.
-- is_page_story: 1 if this is the story on whose page the list was shown.
-- is_page_section: 1 if it is in that story's section.
-- section_share: The share of the list that is in its section.
-- hour: Of the day (UTC).
-- weekday: 1 for Monday.
-- @cache
-- @tasks click topn
with placed as (
    select e.example_id, e.group_id, e.article_id, e.occurred_at, a.section
    from examples as e
    left join articles as a on e.article_id = a.article_id
),

sections as (
    select group_id, section, count(*) as stories
    from placed
    group by all
)

select
    e.example_id,
    l.list_size::float as list_size,
    (hash(l.device) % 251)::float as device,
    (l.page_article_id is not null)::float as is_story_page,
    coalesce(l.page_article_id = e.article_id, false)::float as is_page_story,
    (e.section = page.section)::float as is_page_section,
    (sections.stories / l.list_size)::float as section_share,
    case when s.is_temporal then hour(e.occurred_at) end::float as hour,
    case when s.is_temporal and s.task = 'topn' then isodow(e.occurred_at) end::float as weekday
from placed as e
cross join settings as s
left join click_lists as l on e.group_id = l.group_id
left join sections on e.group_id = sections.group_id and e.section = sections.section
left join articles as page on l.page_article_id = page.article_id
