-- The readers whose logs the audit copies: about $1 rows' worth, those with examples of the task first.
with logs as (
    select user_id, 'rating' as task from raw_ratings
    union all
    select user_id, 'click' from raw_impressions
    union all
    select user_id, 'topn' from raw_events
    union all
    select user_id, 'topn' from raw_histories
),

sizes as (
    select logs.user_id, count(*) as n, bool_or(s.task in (logs.task, 'topn')) as has_examples
    from logs
    cross join settings as s
    group by all
)

select user_id from sizes
window so_far as (order by has_examples desc, hash(user_id) asc, user_id asc)
qualify sum(n) over so_far <= $1 or row_number() over so_far <= 3
