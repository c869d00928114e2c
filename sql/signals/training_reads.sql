-- One row is a read that the models fitted for each reader learn from, in a task that does not pool histories: one
-- logged before the cut, or an entry of a history that came with a training list or with the reader's first test list.
-- is_pooled: Whether other readers' scores may use it. Those of a test list's history serve their own reader alone.
with supplied as (
    select l.history_id, min(l.occurred_at) as known_at, true as is_pooled
    from click_lists as l
    inner join settings as s on l.occurred_at < s.test_from
    group by l.history_id
    union all
    select arg_min_null(l.history_id, (l.occurred_at, l.group_id)), min(l.occurred_at), false
    from click_lists as l
    inner join settings as s on l.occurred_at >= s.test_from
    group by l.user_id
)

select f.user_id, f.article_id, f.kind = 'strong' as is_strong, true as is_pooled
from facts as f
inner join settings as s on f.due_at < s.test_from
where f.kind in ('rating', 'read', 'strong', 'click') and not f.is_from_bot
union
select h.user_id, h.article_id, h.is_strong, supplied.is_pooled
from histories as h
inner join supplied on h.history_id = supplied.history_id
where h.read_at is null or h.read_at < supplied.known_at
