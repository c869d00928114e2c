-- The share of all reads that were on the reader's list, in the latest run at each interval that tested the same
-- period of the same data in the same way.
with settled as (
    select
        run_id,
        data_version,
        settings ->> 'every' as every,
        concat(settings ->> 'test_from', settings ->> 'replay', settings ->> 'features', settings ->> 'rules') as setup
    from runs
    where kind = 'compare topn'
)

select other.every, m.model, m.value, m.low, m.high, m.n as reads, m.run_id
from settled as this
inner join settled as other on this.data_version = other.data_version and this.setup = other.setup
inner join metrics as m on other.run_id = m.run_id
where this.run_id = $run_id and m.metric = 'caught@10' and m.slice = 'all' and m.model in ('auto', 'most_read')
qualify m.run_id = max(m.run_id) over (partition by other.every, m.model)
order by m.run_id, m.model
