-- One row is a section on a day. Stories with no section count under null, so sections add up to the whole.
-- stories: How many of its stories were shown, read or rated that day.
select
    d.day,
    a.section,
    count(*) as stories,
    sum(d.reads)::bigint as reads,
    sum(d.shown)::bigint as shown,
    sum(d.clicks)::bigint as clicks,
    sum(d.clicks) / nullif(sum(d.shown), 0) as click_rate,
    sum(d.ratings)::bigint as ratings,
    sum(d.rating_total) / nullif(sum(d.ratings), 0) as mean_rating
from story_days as d
inner join articles as a on d.article_id = a.article_id
group by d.day, a.section
