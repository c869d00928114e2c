-- One row is an example of the current task: a reader, a story and a time. Every `features_*` view has this grain.
-- occurred_at: The example's time. Its features use only facts known strictly before it.
-- @cache
with batch as (
    select lists.*, s.task from lists cross join settings as s
),

pairs as (
    select b.*, r.rating_id as example_id, r.article_id, r.rating as label
    from batch as b
    inner join ratings as r on b.group_id = r.rating_id
    where b.task = 'rating'
    union all by name
    select b.*, i.shown_id as example_id, i.article_id, i.is_clicked::double as label
    from batch as b
    inner join impressions as i on b.group_id = i.group_id
    where b.task = 'click'
    union all by name
    select
        c.*,
        -1 - (hash(c.group_id, c.article_id) >> 1)::bigint as example_id,
        (truth.group_id is not null)::double as label
    from topn_shortlists as c
    left join topn_truth as truth on c.group_id = truth.group_id and c.article_id = truth.article_id
)

select example_id, group_id, user_id, article_id, occurred_at, label, split, fold
from pairs
