-- One row is a visit, rated or not, with the gaps filled as in section 6.3 of the ratings paper.
-- A missing answer becomes the lowest possible, and a missing time becomes 0.
-- mouse_seconds: Seconds spent moving the mouse.
-- page_seconds: Seconds spent on the page.
select
    row_id as rating_id,
    user_id,
    article_id,
    rating,
    coalesce(relevant, 1) as relevant,
    coalesce(novelty, 1) as novelty,
    coalesce(readability, 0) as readability,
    coalesce(authority, 0) as authority,
    coalesce(mouse_ms, 0) / 1000 as mouse_seconds,
    coalesce(page_ms, 0) / 1000 as page_seconds
from raw_ratings
where is_current
