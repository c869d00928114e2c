-- One row is a story at the top of a scored list: the top ten of a day, or the top five of an impression.
-- depth: 10 or 5.
-- @cache
-- @tasks click topn
select
    run_id,
    task,
    model,
    feature_set,
    group_id,
    user_id,
    article_id,
    occurred_at,
    case when task = 'topn' then 10 else 5 end as depth
from predictions
where task in ('click', 'topn')
qualify
    row_number() over (partition by run_id, model, feature_set, group_id order by score desc, hash(user_id, article_id))
    <= depth
