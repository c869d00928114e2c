-- Each incoming row that is stored already, by what both files said, with its newest copy. They lie from $1 to $2.
with incoming as (
    select
        row_id,
        row_at,
        hash(case when is_anonymous then cookie_id else user_id end, coalesce(page, article_id), subject) as key
    from load_incoming
),

stored as (
    select
        row_id,
        source_id,
        row_at,
        hash(case when is_anonymous then cookie_id else user_id end, coalesce(page, article_id), subject) as key
    from load_rows
    where revised_by is null and (row_at between $1 and $2 or row_at is null)
)

select incoming.row_id, arg_max(stored.row_id, (stored.source_id, stored.row_id)) as stored_id
from incoming
inner join stored on incoming.key = stored.key and incoming.row_at is not distinct from stored.row_at
group by all
