-- One row is a rating that the ratings paper's cleaning keeps, as it still has a class, and its place in the study.
-- level: The rating as a classifier sees it: itself, or on a finer scale the nearest of 11 evenly spaced levels.
-- fold: Its fold in the study's cross-validation, from 0 to 4. A reader's ratings of one story share a fold.
-- @cache
with scale as (
    select min(rating) as low, (max(rating) - low) / 10 as width, count(distinct rating) > 11 as is_fine
    from paper_visits
)

select
    v.rating_id,
    v.user_id,
    v.class_list_id,
    case when s.is_fine then s.low + round((v.rating - s.low) / s.width) * s.width else v.rating end as level,
    (hash(v.user_id, v.article_id) % 5)::integer as fold
from paper_visits as v
semi join paper_tokens as t on v.class_list_id = t.class_list_id and v.rating = t.rating
cross join scale as s
