-- One row is one of the last five stories that a list's reader is known to have read, or the page of a list with no
-- reader.
-- recency: 1 for the latest.
-- @cache
with batch as (
    select * from stored_task_lists
),

numbers as (
    select batch.group_id, batch.user_id, unnest(generate_series(c.reads - 4, c.reads)) as read_number
    from batch
    asof inner join read_counts as c on batch.user_id = c.user_id and batch.occurred_at > c.known_at
),

-- An undated history is older than any logged read.
reads as (
    select n.group_id, r.article_id, r.read_at, 0 as history_recency
    from numbers as n
    inner join batch_reads as r on n.user_id = r.user_id and n.read_number = r.read_number
    union all
    select batch.group_id, h.article_id, h.read_at, h.recency
    from batch
    inner join supplied_reads as h on batch.history_id = h.history_id and h.recency <= 5
    union all
    select group_id, page_article_id, null, 0 from batch
    where user_id is null and page_article_id is not null
)

select
    group_id,
    article_id,
    max(read_at) as read_at,
    row_number() over (
        partition by group_id order by max(read_at) desc nulls last, min(history_recency) asc, article_id asc
    ) as recency
from reads
group by group_id, article_id
qualify recency <= 5
