-- The stories in the copied logs, and up to $1 others.
with logged as (
    select a.*, a.article_id in (select l.article_id from first_logs as l) as is_logged
    from raw_articles as a
    where a.is_current
    qualify is_logged or row_number() over (partition by is_logged order by hash(a.article_id)) <= $1
)

select * exclude (is_logged) from logged
