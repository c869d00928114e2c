-- One row is an example of the current task: a reader, a story and a time. Every `features_*` view has this grain.
-- occurred_at: The example's time. Its features use only facts known strictly before it.
-- @cache
with pairs as (
    select lists.group_id, r.rating_id as example_id, r.article_id, r.rating as label
    from lists
    inner join ratings as r on lists.group_id = r.rating_id
    where (select s.task from settings as s) = 'rating'
    union all
    select lists.group_id, i.shown_id, i.article_id, i.is_clicked::double
    from lists
    inner join impressions as i on lists.group_id = i.group_id
    where (select s.task from settings as s) = 'click'
    union all
    select
        c.group_id,
        -1 - (hash(c.group_id, c.article_id) >> 1)::bigint,
        c.article_id,
        (truth.group_id is not null)::double
    from topn_shortlists as c
    left join topn_truth as truth on c.group_id = truth.group_id and c.article_id = truth.article_id
)

select
    pairs.example_id,
    pairs.group_id,
    lists.user_id,
    pairs.article_id,
    lists.occurred_at,
    pairs.label,
    lists.split,
    lists.fold
from pairs
inner join lists on pairs.group_id = lists.group_id
