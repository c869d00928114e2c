-- One row is a story and how it has done over all time. Bots are left out. This sees the future: it is no feature.
-- click_rate: clicks / shown, however few. To rank stories, use `story_click_rates`.
-- last_read_on: The last day on which a reader first opened it.
select
    a.article_id,
    a.title,
    a.section,
    a.source,
    a.url,
    a.available_at,
    max(d.day) filter (d.reads > 0) as last_read_on,
    coalesce(sum(d.reads), 0)::bigint as reads,
    coalesce(sum(d.shown), 0)::bigint as shown,
    coalesce(sum(d.clicks), 0)::bigint as clicks,
    sum(d.clicks) / nullif(sum(d.shown), 0) as click_rate,
    coalesce(sum(d.ratings), 0)::bigint as ratings,
    sum(d.rating_total) / nullif(sum(d.ratings), 0) as mean_rating
from articles as a
left join story_days as d on a.article_id = d.article_id
group by a.article_id, a.title, a.section, a.source, a.url, a.available_at
