-- The top five of one list for each of three readers. They are drawn by a hash, not by how well a model did.
with scored as (
    select model, group_id, user_id, article_id, label, score
    from predictions
    where run_id = $run_id and feature_set = $feature_set and model in ($model, $baseline)
),

drawn as (
    select arg_min(group_id, hash(group_id)) as group_id, row_number() over (order by hash(user_id)) as reader
    from scored
    group by user_id
    order by reader
    limit 3
)

select
    drawn.reader,
    scored.model,
    row_number() over (
        partition by drawn.reader, scored.model order by scored.score desc, hash(scored.article_id) asc
    ) as place,
    left(coalesce(articles.title, 'Story ' || scored.article_id), 200) as title,
    scored.label > 0 as is_opened
from drawn
inner join scored on drawn.group_id = scored.group_id
left join articles on scored.article_id = articles.article_id
qualify place <= 5
order by drawn.reader, scored.model, place
