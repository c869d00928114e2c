-- One row is a group of examples that is scored together: a rating, an impression, or a reader's day.
-- A run replaces this view with one batch of its rows at a time.
-- user_id: The reader as they were known at the time: by their cookie, until they log in on it.
-- @cache
with clicks as (
    select fact_id, due_at from logged_facts
    where kind = 'click'
),

click_waits as (
    select i.group_id, max(clicks.due_at) as due_at
    from clicks
    inner join impressions as i on clicks.fact_id = i.shown_id
    group by all
),

all_tasks as (
    select
        'rating' as task,
        rating_id as group_id,
        case when linked_at is null then user_id else cookie_id end as user_id,
        clock_at as occurred_at,
        clock_at as due_at
    from ratings
    where is_first
    union all by name
    select
        'click' as task,
        l.group_id,
        l.known_as as user_id,
        l.occurred_at,
        greatest(f.due_at, click_waits.due_at) as due_at,
        l.history_id
    from click_lists as l
    inner join logged_facts as f on l.group_id = f.fact_id and f.kind = 'settled'
    left join click_waits on l.group_id = click_waits.group_id
    union all by name
    -- A day's truth is not whole until the day is over.
    select
        'topn' as task,
        group_id,
        user_id,
        day_at as occurred_at,
        max(greatest(due_at, day_at + interval 1 day - interval 1 microsecond)) as due_at
    from topn_truth
    where is_reachable
    group by all
)

select
    l.group_id,
    l.user_id,
    l.occurred_at,
    case when l.occurred_at >= s.test_from then 'test' when l.due_at < s.test_from then 'train' else 'gap' end as split,
    case
        when s.is_temporal or l.occurred_at >= s.test_from then 0
        else 1 + hash(l.user_id) % 5
    end::integer as fold,
    l.history_id
from all_tasks as l
inner join settings as s on l.task = s.task
