-- One row is a story known before the cut. Vocabulary, IDF and topics are fitted on these alone.
-- @fitted
-- @stored
with rules as (
    select s.test_from, s.is_temporal, r.pools_histories
    from settings as s
    inner join task_rules as r on s.task = r.task
),

training_lists as (
    select distinct l.history_id
    from click_lists as l
    inner join rules on l.occurred_at < rules.test_from
)

-- A story with no date of its own is available from its first mention, which may be in a history that came with the
-- test. A task that does not pool histories may not know of that, so it goes by the other logs, below.
select a.article_id
from articles as a
inner join rules on a.available_at < rules.test_from
where rules.pools_histories or a.published_at is not null
union
select h.article_id
from histories as h
inner join training_lists on h.history_id = training_lists.history_id
union
-- With no times, file order stands in.
select f.article_id
from logged_facts as f
inner join rules on f.occurred_at < rules.test_from and not (rules.is_temporal and rules.pools_histories)
where f.kind in ('rating', 'read', 'strong', 'shown')
