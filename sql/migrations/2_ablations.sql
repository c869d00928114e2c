-- `auto` without an analyst's family was a feature set named like 'all without weekend'. It gets a table of its own.
-- The columns are those of sql/schema/results.sql, which adds their comments.
create table ablations as
select
    d.run_id,
    d.task,
    d.model,
    d.feature_set,
    d.versus_feature_set[length(d.feature_set || ' without ') + 1:] as left_out,
    d.slice,
    d.metric,
    m.value as value_without,
    d.value as difference,
    d.low,
    d.high,
    d.n
from metric_differences as d
inner join metrics as m
    on
        d.run_id = m.run_id and d.versus_model = m.model and d.versus_feature_set = m.feature_set
        and d.slice = m.slice and d.metric = m.metric
where d.model = d.versus_model and starts_with(d.versus_feature_set, d.feature_set || ' without ');

alter table ablations add column is_unverified boolean default false;

delete from metrics
where feature_set like '% without %';

delete from metric_differences
where feature_set like '% without %' or versus_feature_set like '% without %';
