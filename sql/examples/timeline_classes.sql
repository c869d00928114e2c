-- One row is a class of a moment of `rating_timeline`: the publisher's for the story, or the reader's for the visit.
-- moment_id: The moment.
-- @cache
-- @tasks rating
with moments as (
    select moment_id, rating_id, article_id from rating_timeline
)

select t.moment_id, c.class
from moments as t
inner join rating_classes as c on t.rating_id = c.rating_id
union
select t.moment_id, c.class
from moments as t
inner join article_classes as c on t.article_id = c.article_id
