-- The paper's table 1 on this data, beside the figures that it prints for its own.
select
    m.model,
    max(m.value) filter (m.metric = 'rmse') as rmse,
    max(m.value) filter (m.metric = 'precision') as precision,
    max(m.value) filter (m.metric = 'recall') as recall,
    max(m.value) filter (m.metric = 'f1') as f1,
    max(m.value) filter (m.metric = 'auc') as auc,
    max(p.value) filter (m.metric = 'rmse') as paper_rmse,
    max(p.value) filter (m.metric = 'precision') as paper_precision,
    max(p.value) filter (m.metric = 'recall') as paper_recall,
    max(p.value) filter (m.metric = 'f1') as paper_f1
from metrics as m
left join reads_paper_figures as p on m.run_id = p.run_id and m.model = p.model and m.metric = p.metric
where m.run_id = $run_id and m.feature_set = $feature_set
group by m.model
order by f1 desc, m.model asc
