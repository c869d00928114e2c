-- One row is a story, whether it is in a story list or only in the logs.
-- withdrawn_at: When it was withdrawn. If it is only marked as hidden: its last edit, else its publication.
-- available_at: From when it can be recommended: its publication, else its first appearance in the logs.
-- extra: The story's other columns, by name.
-- @cache
with described as (
    select * from raw_articles
    where is_current
),

logged as (
    select * from first_logs
)

-- Not a full join: DuckDB 2.0 drops a LIMIT that stands directly above an outer join to an empty table.
select  -- noqa: AM07
    d.article_id,
    d.title,
    d.abstract,
    d.body,
    coalesce(d.source, logged.first_source) as source,
    d.section,
    d.url,
    d.published_at,
    case
        when d.is_hidden then coalesce(d.withdrawn_at, d.updated_at, d.published_at, timestamp '1970-01-01')
        else d.withdrawn_at
    end as withdrawn_at,
    coalesce(d.published_at, logged.first_logged_at) as available_at,
    d.extra
from described as d
left join logged on d.article_id = logged.article_id
union all by name
select logged.article_id, logged.first_source as source, logged.first_logged_at as available_at
from logged
anti join described as d on logged.article_id = d.article_id
