-- One row is a visit, rated or not, with the gaps filled as in section 6.3 of the ratings paper.
-- A missing answer becomes the lowest possible, and a missing time becomes 0.
-- mouse_seconds: Seconds spent moving the mouse.
-- page_seconds: Seconds spent on the page.
-- publisher_classes: The story's classes and section, as the publisher typed them.
with stories as (
    select article_id, list_append(classes, section) as classes from raw_articles
    where is_current
)

select
    r.row_id as rating_id,
    r.user_id,
    r.article_id,
    r.rating,
    coalesce(r.relevant, 1) as relevant,
    coalesce(r.novelty, 1) as novelty,
    coalesce(r.readability, 0) as readability,
    coalesce(r.authority, 0) as authority,
    coalesce(r.mouse_ms, 0) / 1000 as mouse_seconds,
    coalesce(r.page_ms, 0) / 1000 as page_seconds,
    r.classes,
    stories.classes as publisher_classes,
    hash(r.classes, stories.classes) as class_list_id
from raw_ratings as r
left join stories on r.article_id = stories.article_id
where r.is_current
