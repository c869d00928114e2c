-- One row is a group of examples that is scored together: a rating, an impression, or a list made for a reader or a
-- page.
-- user_id: The reader as they were known at the time: by their cookie, until they log in on it.
-- due_at: When a running site would know the whole outcome; null for a list that has none.
-- @cache
select
    l.group_id,
    l.user_id,
    l.occurred_at,
    case when l.occurred_at >= s.test_from then 'test' when l.due_at < s.test_from then 'train' else 'gap' end as split,
    case
        when s.is_temporal or l.occurred_at >= s.test_from then 0
        else 1 + ('0x' || left(md5(l.user_id), 4))::bigint % 5
    end::integer as fold,
    l.history_id,
    l.due_at,
    case
        when s.is_temporal then date_trunc('minute', l.occurred_at) else timestamp '1970-01-01' + to_days(fold)
    end as counted_at,
    l.page_article_id
from stored_task_lists as l
-- After a cross join, DuckDB 1.4 loses count of the rows and runs ASOF joins on them as nested loops.
left join settings as s on true
where not exists (
    from stale_inputs as stale
    where stale.is_certain and error(stale.problem)
)
