-- One row is a line of the ratings paper's table 6.3 or 6.4: a feedback column over all visits, with gaps filled.
-- A missing rating counts as the lowest given, and a missing value of a further implicit column as 0.
-- feedback: explicit (table 6.3) or implicit (table 6.4).
-- variable: The feedback column. Times are in milliseconds.
-- min: Its lowest value.
-- max: Its highest value.
-- mean: Its mean.
-- variance: Its sample variance.
with visits as (
    select v.*, min(v.rating) over () as lowest, r.explicit_feedback, r.implicit_feedback
    from paper_visits as v
    inner join raw_ratings as r on v.rating_id = r.row_id
),

measures as (
    select distinct unnest(map_keys(implicit_feedback)) as name from visits
),

cells as (
    select
        'explicit' as feedback,
        unnest(['rating', 'relevant', 'novelty', 'readability', 'authority']) as variable,
        unnest([coalesce(rating, lowest), relevant, novelty, readability, authority]) as value
    from visits
    union all
    select 'explicit', unnest(map_keys(explicit_feedback)), unnest(map_values(explicit_feedback))
    from visits
    union all
    select 'implicit', unnest(['mouse_ms', 'page_ms']), 1000 * unnest([mouse_seconds, page_seconds])
    from visits
    union all
    select 'implicit', measures.name, coalesce(visits.implicit_feedback[measures.name], 0)
    from visits
    cross join measures
)

select feedback, variable, min(value) as min, max(value) as max, avg(value) as mean, var_samp(value) as variance
from cells
group by all
