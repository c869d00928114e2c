-- One row is one of a model's metrics, in the latest run of each kind and interval. Chart one metric at a time.
-- kind: Such as `compare rating` or `study reads`.
-- started_at: When the run began (UTC).
-- replay: What features could learn in the test period: live, exposure or frozen.
-- every: How often the run's lists were remade, such as 1h; null for a task that has no interval.
-- rank: 1 for the best value of this metric in the run; null for a metric that has no better or worse.
-- is_simulated: Whether the file holds made-up rows, as the demo's does.
-- @optional every
with latest as (
    select run_id, kind, started_at, settings ->> 'replay' as replay, settings ->> 'every' as every
    from runs
    qualify
        run_id = max(run_id) over (partition by kind)
        or (every is not null and run_id = max(run_id) over (partition by kind, every))
),

signed as (
    select
        *,
        case
            when metric in ('mse', 'rmse', 'mae') then value
            when regexp_matches(metric, '^(auc|mrr|ndcg|recall|precision|f1|hit|caught)') then -value
        end as loss
    from metrics
    where slice = 'all'
)

select
    m.run_id,
    latest.kind,
    latest.started_at,
    m.task,
    latest.replay,
    m.metric,
    case when m.loss is not null then rank() over (partition by m.run_id, m.metric order by m.loss) end as rank,
    m.model,
    m.feature_set,
    m.value,
    m.low,
    m.high,
    m.n,
    (select count_if(sources.is_simulated) > 0 from sources) is true as is_simulated,
    latest.every
from signed as m
inner join latest on m.run_id = latest.run_id
