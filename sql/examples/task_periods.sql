-- One row is a task that the data supports, with its default cut: the publisher's, else before the last 20%.
-- first_at: The time of the first example.
-- last_at: The time of the last example.
with timed as (
    select
        exists (
            from ratings
            where rated_at is not null
        )
        or exists (
            from events
            where occurred_at is not null
        )
        or exists (
            from click_lists
            where has_time
        ) as is_temporal
),

moments as (
    select 'rating' as task, clock_at as occurred_at, false as is_held_out from ratings
    where is_first
    union all
    select 'click', occurred_at, is_held_out from click_lists
    where is_labelled
    union all
    select 'topn', read_at, false from first_reads
    where (select timed.is_temporal from timed)
),

periods as (
    select
        task,
        count(*) as n,
        min(occurred_at) as first_at,
        max(occurred_at) as last_at,
        min(occurred_at) filter (is_held_out) as held_out_from,
        quantile_disc(occurred_at, -0.2) as last_fifth_from  -- a negative quantile counts from the end
    from moments
    group by task
),

published as (
    select min(held_out_from) filter (held_out_from > first_at) as test_from from periods
)

select
    periods.task,
    periods.n,
    periods.first_at,
    periods.last_at,
    timed.is_temporal,
    case
        when periods.task = 'topn' then coalesce(published.test_from, periods.last_fifth_from)::date::timestamp
        else coalesce(case when periods.task = 'click' then published.test_from end, periods.last_fifth_from)
    end as test_from
from periods
cross join published
cross join timed
