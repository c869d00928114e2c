-- For each story that has been edited since the cut, the row of `raw_articles` that a test may know: the latest
-- from before the cut or, for a later story, from its publication. Where no version is that old, it is the earliest.
-- A story list outranks what logs say, as it does in `articles`. A version with no time dates from when it was loaded.
-- is_too_late: Whether even that version is known to be later.
with versions as (
    select
        r.row_id,
        r.article_id,
        r.version,
        r.is_current,
        r.updated_at,
        coalesce(r.updated_at, sources.loaded_at) <= greatest(s.test_from, b.available_at) as is_known
    from raw_articles as r
    inner join story_basics as b on r.article_id = b.article_id
    left join sources on r.source_id = sources.source_id
    cross join settings as s
    qualify r.is_listed = bool_or(r.is_listed) over (partition by r.article_id)
),

chosen as (
    select
        article_id,
        coalesce(arg_max(row_id, version) filter (is_known), arg_min(row_id, version)) as row_id,
        max(row_id) filter (is_current) as newest_row_id,
        not bool_or(is_known) and arg_min_null(updated_at, version) is not null as is_too_late
    from versions
    group by article_id
)

select article_id, row_id, row_id != newest_row_id as is_edited, is_too_late
from chosen
where is_edited or is_too_late
