-- One row is an example, with the minute at which it reads the story counters.
-- counter_id: As in `batch_heat`.
-- minute: Minutes since 1970, rounded down; 0 for data with no times, whose counters do not decay.
-- @tasks click topn
select
    e.example_id,
    e.group_id,
    e.article_id,
    e.fold,
    hash(e.article_id, e.fold) as counter_id,
    case when s.is_temporal then epoch_us(e.occurred_at) // 60000000 else 0 end::integer as minute
from examples as e
-- After a cross join, DuckDB 1.4 loses count of the rows and runs the ASOF joins on this view as nested loops.
left join settings as s on s.is_temporal
