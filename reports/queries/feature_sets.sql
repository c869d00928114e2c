-- Auto's error on each feature set, beside the baseline and beside asking the reader.
select model, feature_set, value, low, high, n
from metrics
where
    run_id = $run_id and slice = 'all' and metric = $metric
    and (model in ('auto', $baseline) or feature_set = 'novelty')
order by list_position(['none', 'history', 'topics', 'implicit', 'explicit', 'novelty'], feature_set)
