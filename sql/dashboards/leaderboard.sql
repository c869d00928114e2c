-- One row is a model's main metric, in the latest run of each kind and interval. The others are in `latest_metrics`.
-- contest: The kind of run, its interval and its metric. Values compare only within one contest.
-- entry: The model, and its feature set if the run has several.
-- kind: Such as `compare rating` or `study reads`.
-- started_at: When the run began (UTC).
-- replay: What features could learn in the test period: live, exposure or frozen.
-- rank: 1 for the best value in the run.
-- is_simulated: Whether the file holds made-up rows, as the demo's does.
-- every: How often the run's lists were remade, such as 1h; null for a task that has no interval.
-- @optional every contest entry
with main as (
    select * from latest_metrics
    -- Of these, the first that the run has.
    qualify metric = arg_min(metric, list_position(['mse', 'f1', 'auc', 'ndcg@10'], metric)) over (partition by run_id)
)

select
    run_id,
    kind,
    started_at,
    task,
    replay,
    metric,
    rank,
    model,
    feature_set,
    value,
    low,
    high,
    n,
    is_simulated,
    every,

    concat(kind, ' every ' || every, ': ', metric) as contest,
    case
        when count(distinct feature_set) over (partition by run_id) > 1 then model || ' (' || feature_set || ')'
        else model
    end as entry
from main
