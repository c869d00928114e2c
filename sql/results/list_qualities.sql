-- One row is a quality of the top of a scored list, other than accuracy.
-- diversity is 1 less the mean cosine between its `story_vectors`. novelty is the mean of -log2 of the share of
-- readers who had opened a story before the cut. age_hours, for freshness, is the median age of its stories.
with likeness as (
    select p.run_id, p.model, p.feature_set, p.group_id, avg(list_inner_product(v.vector, w.vector)) as cosine
    from top_picks as p
    inner join top_picks as q using (run_id, model, feature_set, group_id)
    inner join story_vectors as v on p.article_id = v.article_id
    inner join story_vectors as w on q.article_id = w.article_id
    where p.article_id < q.article_id
    group by all
),

figures as (
    select
        p.run_id,
        p.task,
        p.model,
        p.feature_set,
        p.group_id,
        p.user_id,
        p.depth,
        1 - min(likeness.cosine) as diversity,
        avg(n.novelty) as novelty,
        median(epoch(p.occurred_at - a.available_at) / 3600) as age_hours
    from top_picks as p
    left join likeness using (run_id, model, feature_set, group_id)
    left join story_novelty as n on p.article_id = n.article_id
    left join articles as a on p.article_id = a.article_id
    group by all
)

select run_id, task, model, feature_set, group_id, user_id, quality || '@' || depth as metric, value
from (unpivot figures on diversity, novelty, age_hours into name quality value value)
