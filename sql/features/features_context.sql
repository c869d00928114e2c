-- The list itself, and when it is made.
-- list_size: Stories in the impression.
-- device: An arbitrary number for the kind of device.
-- is_story_page: 1 if the list was shown on a story's page.
-- is_page_story: 1 if this is the story on whose page the list was shown.
-- is_page_section: 1 if it is in that story's section.
-- section_share: The share of the list that is in its section.
-- hour: Of the day (UTC).
-- weekday: 1 for Monday.
-- @tasks click topn
select
    e.example_id,
    l.list_size::float as list_size,
    (hash(l.device) % 251)::float as device,
    (l.page_article_id is not null)::float as is_story_page,
    coalesce(l.page_article_id = e.article_id, false)::float as is_page_story,
    (a.section = page.section)::float as is_page_section,
    (count(a.section) over (partition by e.group_id, a.section) / l.list_size)::float as section_share,
    case when s.is_temporal then hour(e.occurred_at) end::float as hour,
    case when s.is_temporal and s.task = 'topn' then isodow(e.occurred_at) end::float as weekday
from examples as e
cross join settings as s
left join click_lists as l on e.group_id = l.group_id
left join articles as a on e.article_id = a.article_id
left join articles as page on l.page_article_id = page.article_id
