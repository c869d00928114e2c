-- The readers whose logs the audit copies: about $1 rows' worth, those with examples of the task first.
with logs as (
    select user_id, 'ratings' as log from raw_ratings
    union all
    select user_id, 'impressions' from raw_impressions
    union all
    select user_id, 'events' from raw_events
    union all
    select user_id, 'histories' from raw_histories
),

sizes as (
    select logs.user_id, count(*) as n, bool_or(coalesce(rules.log = logs.log, true)) as has_examples
    from logs
    cross join settings as s
    inner join task_rules as rules on s.task = rules.task
    group by all
)

select user_id from sizes
window so_far as (order by has_examples desc, hash(user_id) asc, user_id asc)
qualify sum(n) over so_far <= $1 or row_number() over so_far <= 3
