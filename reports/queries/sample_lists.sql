-- The top ten of one list for each of three readers. They are drawn by a hash, not by how well a model did.
with drawn as (
    select arg_min(group_id, hash(group_id)) as group_id, row_number() over (order by hash(user_id)) as reader
    from group_metrics
    where run_id = $run_id and model = $model and metric = $metric
    group by user_id
    order by reader
    limit 3
)

select
    drawn.reader,
    p.group_id,
    p.occurred_at,
    p.model,
    row_number() over (partition by drawn.reader, p.model order by p.score desc, hash(p.article_id) asc) as place,
    p.article_id,
    left(coalesce(articles.title, articles.url), 200) as title,
    p.label > 0 as is_opened
from drawn
inner join predictions as p on drawn.group_id = p.group_id
left join articles on p.article_id = articles.article_id
where p.run_id = $run_id and p.feature_set = $feature_set and p.model in ($model, $baseline)
qualify place <= 10
order by drawn.reader, p.model, place
