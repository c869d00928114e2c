-- One row is a model's accuracy on one list. A tie counts as the mean over every way of breaking it.
-- auc is the share of (clicked, unclicked) pairs in the right order, and needs both. mrr is the mean of 1 / rank
-- over the clicked stories. nDCG has gain 1 and discount 1 / log2(rank + 1). A list with no click has no rows.
-- Where only a list's top ten are kept, as for topn, the reads that missed the top ten count as well.
-- A list with no reader is judged by `read_metrics` instead.
-- weight: What the list counts for in a mean: its clicks' mean weight, times for auc that of the other stories.
-- @optional weight
with wanted as (
    select task, group_id, count(*) as stories from task_truth
    group by all
),

-- A tied story is equally likely to take each rank that the tie covers.
places as (
    select *, unnest(range(above + 1, above + tied + 1)) as place, positives / tied as chance
    from positive_ranks
),

gains as (
    select
        run_id,
        model,
        feature_set,
        group_id,
        round(sum(chance))::integer as positives,
        sum(positive_weight / tied * beaten) / nullif(sum(positive_weight / tied) * max(negative_weight), 0) as auc,
        round(sum(positive_weight / tied) / sum(chance), 9) as click_weight,
        round(max(negative_weight) / nullif(max(negatives), 0), 9) as skip_weight,
        sum(chance / place) as reciprocal,
        sum(case when place = 1 then chance else 0 end) as first_hit,
        sum(case when place <= 5 then chance / log2(place + 1) else 0 end) as dcg_5,
        sum(case when place <= 10 then chance / log2(place + 1) else 0 end) as dcg_10,
        sum(case when place <= 10 then chance else 0 end) as hits,
        product(case when place <= 10 then greatest(1 - positives / (tied + above + 1 - place), 0) else 1 end) as miss
    from places
    group by run_id, model, feature_set, group_id
),

scored_lists as (
    select distinct p.run_id, p.task, p.model, p.feature_set, p.group_id, p.user_id, r.log is not null as is_whole
    from predictions as p
    inner join task_rules as r on p.task = r.task and r.is_ranking
    where (not is_whole or p.label > 0) and p.user_id is not null
),

ideals as (
    select t.stories, sum(1 / log2(t.stories + 1)) over (order by t.stories) as dcg from range(1, 11) as t (stories)
),

totals as (
    select
        l.*,
        gains.* exclude (run_id, model, feature_set, group_id, positives),
        case when l.is_whole then gains.positives else wanted.stories end as positives
    from scored_lists as l
    left join gains using (run_id, model, feature_set, group_id)
    left join wanted using (task, group_id)
),

figures as (
    select
        t.run_id,
        t.task,
        t.model,
        t.feature_set,
        t.group_id,
        t.user_id,
        t.click_weight,
        t.skip_weight,
        case when t.is_whole then t.auc end as auc,
        case when t.is_whole then t.reciprocal / t.positives end as mrr,
        case when not t.is_whole then coalesce(t.reciprocal, 0) / t.positives end as "mrr@10",
        coalesce(t.dcg_5, 0) / ideal_5.dcg as "ndcg@5",
        coalesce(t.dcg_10, 0) / ideal_10.dcg as "ndcg@10",
        coalesce(t.hits, 0) / t.positives as "recall@10",
        coalesce(t.hits, 0) / 10 as "precision@10",
        case when t.is_whole then t.first_hit end as "hit_rate@1",
        1 - coalesce(t.miss, 1) as "hit_rate@10"
    from totals as t
    inner join ideals as ideal_5 on least(t.positives, 5) = ideal_5.stories
    inner join ideals as ideal_10 on least(t.positives, 10) = ideal_10.stories
    where t.positives > 0
)

select
    * exclude (click_weight, skip_weight),
    coalesce(click_weight, 1) * case when metric = 'auc' then skip_weight else 1 end as weight
from (unpivot figures on columns('^auc|^mrr|@') into name metric value value)
