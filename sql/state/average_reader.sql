-- One row is a story in the average reader's history, which each reader's own history is measured against.
-- It is made of the histories supplied with training impressions, or else evenly of the training stories.
-- It holds no outcome, so training examples cannot see their labels through it.
-- share: The story's weight. The weights sum to 1.
-- @fitted
-- @stored
with training_histories as (
    select l.history_id, min(l.occurred_at) as occurred_at
    from click_lists as l
    inner join settings as s on l.occurred_at < s.test_from
    inner join task_rules as r on s.task = r.task and not r.pools_histories
    group by all
),

entries as (
    select h.article_id, 1 / count(*) over (partition by h.history_id) as weight
    from histories as h
    inner join training_histories as t on h.history_id = t.history_id
    where h.read_at is null or h.read_at < t.occurred_at
),

weights as (
    select article_id, sum(weight) as weight from entries
    group by all
    union all
    select article_id, 1 from training_articles
    where not exists (from entries)
)

select article_id, (weight / sum(weight) over ())::float as share
from weights
