-- One row counts all who had opened an example's story by its time, each once, and without bots. There is no row
-- where the file shows that the count may be too low: the story is older than the logs, or some reads are not counted.
-- readers: How many.
with batch as (
    select e.example_id, e.article_id, l.occurred_at, l.counted_at
    from examples as e
    inner join lists as l on e.group_id = l.group_id
    inner join stored_story_basics as a on e.article_id = a.article_id
    cross join settings as s
    inner join task_rules as r on s.task = r.task
    where
        s.replay = 'live'
        and l.fold = 0
        and not exists (from stored_undated_reads)
        and (r.pools_histories or not exists (from histories))
        and coalesce(a.published_at >= (select min(f.first_logged_at) from stored_first_logs as f), true)
),

counters as (
    select article_id, counted_at, total from story_counters
    where kind = 'read'
),

-- The counters stop at the last whole minute.
stragglers as (
    select batch.example_id, count(*) as readers
    from batch
    inner join stored_known_reads as r
        on batch.article_id = r.article_id and batch.counted_at = date_trunc('minute', r.known_at)
    where
        r.known_at < batch.occurred_at
        and r.known_at >= (
            select coalesce(min(b.counted_at), timestamp '9999-01-01') from batch as b
            where b.counted_at < b.occurred_at
        )
        and r.is_counted
        and r.counts_until > (select greatest(s.test_from, s.bots_known_by) from settings as s)
    group by all
)

select batch.example_id, (coalesce(c.total, 0) + coalesce(stragglers.readers, 0))::bigint as readers
from batch
asof left join counters as c on batch.article_id = c.article_id and batch.counted_at >= c.counted_at
left join stragglers on batch.example_id = stragglers.example_id
