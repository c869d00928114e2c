-- One row says whether a measure of `daily_variety` has moved: the latest 5 to 28 days, against as many before them.
-- Days on which a log starts or ends are left out. Reads are compared within the latest logs that last ten days.
-- kind: read, shown or sent.
-- measure: concentration or reader_variety.
-- days: How many days there are on each side.
-- first_day: The first of the earlier days.
-- last_day: The last of the later days.
-- earlier: The mean of the earlier days.
-- later: The mean of the later days.
-- difference: later - earlier. `low` and `high` are its interval.
-- direction: narrowing or widening, if the difference is clear even allowing for how many rows there are; else unclear.
with measures as (
    select
        kind,
        day,
        logs,
        log_change,
        unnest(['concentration', 'reader_variety']) as measure,
        unnest([concentration, reader_variety]) as value
    from daily_variety
),

days as (
    select
        kind,
        measure,
        day,
        value,
        row_number() over (alike order by day desc) as back,
        least(count(*) over alike // 2, 28) as days,
        max(day) over alike as last_day
    from measures
    where value is not null and log_change is null
    window alike as (partition by kind, measure, case when kind = 'read' then logs end)
),

compared as (
    select
        kind,
        measure,
        days,
        min(day) as first_day,
        last_day,
        avg(value) filter (back > days) as earlier,
        avg(value) filter (back <= days) as later,
        later - earlier as difference,
        sqrt((var_samp(value) filter (back > days) + var_samp(value) filter (back <= days)) / days) as error,
        -- Close to Student's t for 2 * days - 2 degrees of freedom.
        (1.96 + 1.4 / (days - 1)) * error as margin
    from days
    where days >= 5 and back <= 2 * days
    group by kind, measure, days, last_day
    qualify last_day = max(last_day) over (partition by kind, measure)
)

select
    kind,
    measure,
    days,
    first_day,
    last_day,
    earlier,
    later,
    difference,
    difference - margin as low,
    difference + margin as high,
    case
        when abs(difference) <= 1.5 * margin + 1e-9 then 'unclear'
        when (difference > 0) = (measure = 'concentration') then 'narrowing'
        else 'widening'
    end as direction
from compared
