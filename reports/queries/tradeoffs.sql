-- Each model's accuracy, the diversity of its lists, and its seconds.
select
    m.model,
    max(m.value) filter (m.metric = $metric) as value,
    max(m.value) filter (m.metric like 'diversity@%') as diversity,
    max(map_extract_value(r.timings::map (varchar, double), 'Model ' || m.model)) as seconds
from metrics as m
inner join runs as r on m.run_id = r.run_id
where m.run_id = $run_id and m.slice = 'all' and m.feature_set = $feature_set and isfinite(m.value)
group by m.model
order by value desc, m.model asc
