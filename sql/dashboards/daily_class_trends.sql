-- One row is a class on a day. A story counts under each of its classes, so classes do not add up to the whole.
-- stories: How many of its stories were shown, read or rated that day.
select
    d.day,
    c.class,
    count(*) as stories,
    sum(d.reads)::bigint as reads,
    sum(d.shown)::bigint as shown,
    sum(d.clicks)::bigint as clicks,
    sum(d.clicks) / nullif(sum(d.shown), 0) as click_rate,
    sum(d.ratings)::bigint as ratings,
    sum(d.rating_total) / nullif(sum(d.ratings), 0) as mean_rating
from story_days as d
inner join story_classes as c on d.article_id = c.article_id
group by d.day, c.class
