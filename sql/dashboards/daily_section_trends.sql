-- One row is a section on a day. Stories with no section count under null, so sections add up to the whole.
-- stories: How many of its stories were shown, read or rated that day. Summed over days, they double-count.
-- logs: The kinds of log that cover the day. Counts compare only between days with the same logs.
-- log_change: Which kind of log starts or ends on the day, if any. Counts may jump for that reason alone.
-- @optional logs log_change
select
    d.day,
    a.section,
    count(*) as stories,
    sum(d.reads)::bigint as reads,
    sum(d.shown)::bigint as shown,
    sum(d.clicks)::bigint as clicks,
    sum(d.clicks) / nullif(sum(d.shown), 0) as click_rate,
    sum(d.ratings)::bigint as ratings,
    sum(d.rating_total) / nullif(sum(d.ratings), 0) as mean_rating,
    any_value(l.logs) as logs,
    any_value(l.log_change) as log_change
from story_days as d
inner join articles as a on d.article_id = a.article_id
left join log_days as l on d.day = l.day
group by d.day, a.section
