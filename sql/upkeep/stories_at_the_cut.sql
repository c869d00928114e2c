-- Each story as a test may know it: at the cut or, for a later story, at its publication.
-- A column comes from the latest version of that age which gave it, else from the earliest which did, so a second
-- file that only adds columns is no edit. A story list outranks what logs say, as it does in `articles`. A version
-- with no time dates from when it was loaded.
-- is_too_late: Whether even the earliest version is known to be later.
with versions as (
    select
        r.*,
        coalesce(r.updated_at, sources.loaded_at) <= greatest(s.test_from, b.available_at) as is_known,
        row_number() over (
            partition by r.article_id
            order by r.is_listed desc, is_known desc, case when is_known then -r.version else r.version end asc
        ) as preference
    from raw_articles as r
    inner join story_basics as b on r.article_id = b.article_id
    left join sources on r.source_id = sources.source_id
    cross join settings as s
),

chosen as (
    select
        article_id,
        count(*) as n,
        arg_min_null(title, preference) filter (list_contains(given, 'title') is not false) as title,
        arg_min_null(abstract, preference) filter (list_contains(given, 'abstract') is not false) as abstract,
        arg_min_null(body, preference) filter (list_contains(given, 'body') is not false) as body,
        arg_min_null(source, preference) filter (list_contains(given, 'source') is not false) as source,
        arg_min_null(section, preference) filter (list_contains(given, 'section') is not false) as section,
        arg_min_null(subsection, preference) filter (list_contains(given, 'subsection') is not false) as subsection,
        arg_min_null(tags, preference) filter (list_contains(given, 'tags') is not false) as tags,
        arg_min(published_at, preference) as published_at,
        arg_min_null(extra, preference) as extra,
        bool_or(preference = 1 and is_listed and not is_known and updated_at is not null) as is_too_late
    from versions
    group by article_id
)

select
    c.* exclude (n, extra),  -- noqa: RF02
    map_concat(newest.extra, c.extra) as extra,
    c.n > 1
    and hash(c.title, c.abstract, c.body, c.source, c.section, c.subsection, c.tags, c.published_at)
    != hash(
        newest.title, newest.abstract, newest.body, newest.source, newest.section, newest.subsection, newest.tags,
        newest.published_at
    ) as is_edited
from chosen as c
inner join raw_articles as newest on c.article_id = newest.article_id and newest.is_current
where is_edited or c.is_too_late
