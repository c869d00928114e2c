-- One row is a headline metric of a model, in the latest run of each kind.
-- kind: Such as `compare rating` or `study reads`.
-- started_at: When the run began (UTC).
-- replay: What features could learn in the test period: live, exposure or frozen.
-- rank: 1 for the best value of this metric in the run; null for a metric that has no better or worse.
-- is_simulated: Whether the file holds made-up rows, as the demo's does.
with latest as (
    select run_id, kind, started_at, settings ->> 'replay' as replay
    from runs
    qualify run_id = max(run_id) over (partition by kind)
),

signed as (
    select
        *,
        case
            when metric in ('mse', 'rmse', 'mae') then value
            when regexp_matches(metric, '^(auc|mrr|ndcg|recall|precision|f1|hit)') then -value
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
    (select count_if(sources.is_simulated) > 0 from sources) is true as is_simulated
from signed as m
inner join latest on m.run_id = latest.run_id
