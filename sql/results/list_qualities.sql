-- One row is a quality of the top of a scored list, other than accuracy.
-- diversity is 1 less the mean topic cosine between its stories. novelty is the mean of -log2 of the share of
-- readers who had opened a story before the cut. age_hours, for freshness, is the median age of its stories.
-- @tasks click topn
with earlier as (
    select r.user_id, r.article_id
    from first_reads as r
    inner join settings as s on r.due_at < s.test_from
),

audiences as (
    select article_id, count(*) as readers from earlier
    group by all
),

everyone as (
    select count(distinct user_id) as readers from earlier
),

likeness as (
    select p.run_id, p.model, p.feature_set, p.group_id, avg(array_inner_product(v.vector, w.vector)) as cosine
    from top_picks as p
    inner join top_picks as q using (run_id, model, feature_set, group_id)
    inner join article_vectors as v on p.article_id = v.article_id
    inner join article_vectors as w on q.article_id = w.article_id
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
        avg(log2((everyone.readers + 1) / (coalesce(audiences.readers, 0) + 1))) as novelty,
        median(epoch(p.occurred_at - a.available_at) / 3600) as age_hours
    from top_picks as p
    cross join everyone
    left join likeness using (run_id, model, feature_set, group_id)
    left join audiences on p.article_id = audiences.article_id
    left join articles as a on p.article_id = a.article_id
    group by all
)

select run_id, task, model, feature_set, group_id, user_id, quality || '@' || depth as metric, value
from (unpivot figures on diversity, novelty, age_hours into name quality value value)
