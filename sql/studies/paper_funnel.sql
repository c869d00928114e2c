-- One row is a cleaning step of the ratings paper, and what is left after it.
-- step: What was done.
-- n: The rows left.
-- classes: The distinct classes left; until they are normalised, the distinct spellings.
with spelled as (
    select rating_id, rating, unnest(list_concat(classes, publisher_classes)) as spelling from paper_visits
),

typed as (
    select * from spelled
    where trim(spelling) != ''
),

normalised as (
    select 4 as position, 'normalise classes' as step, class_list_id, rating, class, n from paper_class_lists
    union all
    select 5, 'drop classes seen once, then emptied rows', class_list_id, rating, class, n from paper_tokens
),

counted as (
    select *, class = min(class) over (partition by position, class_list_id, rating) as is_first from normalised
)

select
    1 as position,
    'all visits' as step,
    (select count(*) from paper_visits) as n,
    count(distinct typed.spelling) as classes
from typed
union all
select 2, 'drop unclassed rows', count(distinct rating_id), count(distinct spelling) from typed
union all
select 3, 'drop unrated rows', count(distinct rating_id), count(distinct spelling) from typed
where rating is not null
union all
select position, step, (sum(n) filter (is_first))::bigint, count(distinct class) from counted
group by all
