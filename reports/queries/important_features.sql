-- How much worse Auto gets when one feature is shuffled: the top ten.
select i.family, i.feature as name, i.importance as value, c.comment as meaning
from feature_importance as i
left join duckdb_columns() as c on 'features_' || i.family = c.table_name and i.feature = c.column_name
where i.run_id = $run_id and i.model = 'auto' and i.feature_set = $feature_set and i.feature is not null
order by i.importance desc, i.family asc, name asc
limit 10
