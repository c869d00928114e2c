-- One row is a cleaning step of the ratings paper, and what is left after it.
-- step: What was done.
-- n: The rows left.
-- classes: The distinct classes left; until they are normalised, the distinct spellings.
with listed as (
    select article_id, list_append(classes, section) as classes from raw_articles
    where is_current
),

spelled as (
    select r.row_id, r.rating, unnest(list_concat(r.classes, listed.classes)) as spelling
    from raw_ratings as r
    left join listed on r.article_id = listed.article_id
    where r.is_current
),

typed as (
    select * from spelled
    where trim(spelling) != ''
)

select
    1 as position,
    'all visits' as step,
    (select count(*) from paper_visits) as n,
    count(distinct typed.spelling) as classes
from typed
union all
select 2, 'drop unclassed rows', count(distinct row_id), count(distinct spelling) from typed
union all
select 3, 'drop unrated rows', count(distinct row_id), count(distinct spelling) from typed
where rating is not null
union all
select 4, 'normalise classes', count(distinct rating_id), count(distinct class) from paper_typed_classes
union all
select 5, 'drop classes seen once, then emptied rows', count(distinct rating_id), count(distinct class)
from paper_tokens
