-- One row is a story known before the cut. Vocabulary, IDF and topics are fitted on these alone.
-- @fitted
with training_lists as (
    select distinct l.history_id
    from click_lists as l
    inner join settings as s on l.occurred_at < s.test_from
)

select a.article_id
from articles as a
inner join settings as s on a.available_at < s.test_from
union
select h.article_id
from histories as h
inner join training_lists on h.history_id = training_lists.history_id
union
-- With no times, file order stands in.
select f.article_id
from logged_facts as f
inner join settings as s on f.occurred_at < s.test_from and not s.is_temporal
where f.kind in ('rating', 'read', 'strong', 'shown')
