-- One row is how well a model's list served one reader, as a mean over the stories that they first opened in its time.
-- caught@10 is the share of those that it held. A list with no reader is judged only here, move by move, so it also
-- has nDCG and MRR with one right answer. A tie counts as the mean over every way of breaking it.
-- reads: How many reads the row stands for.
with places as (
    select run_id, model, feature_set, group_id, score, unnest(range(above + 1, above + tied + 1)) as place
    from positive_ranks
),

gains as (
    select
        p.run_id,
        p.model,
        p.feature_set,
        p.group_id,
        p.article_id,
        avg((places.place <= 10)::double) as caught,
        avg((places.place <= 10)::double / places.place) as reciprocal,
        avg((places.place <= 5)::double / log2(places.place + 1)) as dcg_5,
        avg((places.place <= 10)::double / log2(places.place + 1)) as dcg_10
    from predictions as p
    inner join places using (run_id, model, feature_set, group_id, score)
    where p.label > 0
    group by all
),

scored_lists as (
    select distinct run_id, task, model, feature_set, group_id, user_id is null as is_shared from predictions
),

figures as (
    select
        l.run_id,
        l.task,
        l.model,
        l.feature_set,
        l.group_id,
        r.user_id,
        count(*) as reads,
        avg(coalesce(gains.caught, 0)) as "caught@10",
        avg(coalesce(gains.reciprocal, 0)) filter (l.is_shared) as "mrr@10",
        avg(coalesce(gains.dcg_5, 0)) filter (l.is_shared) as "ndcg@5",
        avg(coalesce(gains.dcg_10, 0)) filter (l.is_shared) as "ndcg@10"
    from scored_lists as l
    inner join task_reads as r using (task, group_id)
    left join gains using (run_id, model, feature_set, group_id, article_id)
    group by all
)

unpivot figures on columns('@') into name metric value value
