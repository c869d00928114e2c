-- One row is a URL in the logs, with the listed story that has it: exactly, else without its query, else by path
-- alone where one of the two has no host. Of the rest, listings and section fronts are not stories.
with logged as (
    select page from raw_events
    union
    select page from raw_ratings
    union
    select page from raw_impressions
),

located as (
    select page, regexp_extract(page, '^(?:https://[^/]*)?([^?]*)', 1) as path from logged
    where page is not null
),

listed as (
    select a.page, arg_max(a.article_id, a.row_id) as article_id, regexp_replace(a.page, '^https://[^/]*', '') as path
    from raw_articles as a
    inner join sources as s on a.source_id = s.source_id and s.kind = 'stories'
    where a.page is not null
    group by a.page
),

by_path as (
    select path, min(article_id) as article_id, bool_and(page = path) as has_no_host from listed
    group by all
    having count(distinct article_id) = 1
),

parents as (
    select path, unnest([regexp_extract(path, '^(/[^/]+)/', 1), regexp_extract(path, '^(/[^/]+/[^/]+)/', 1)]) as parent
    from (
        select path from located
        union
        select path from listed
    ) as paths
),

-- A short path of plain words is a front if two pages lie below it, or if a section has its name.
fronts as (
    select parent as path from parents
    group by all
    having count(*) >= 2 and regexp_full_match(parent, '(/\pL+(-\pL+)?)+|/20\d\d(/\d\d)?')
    union
    select '/' || replace(lower(section), ' ', '-') from raw_articles
)

select
    located.page,
    coalesce(exact.article_id, bare.article_id, by_path.article_id) as article_id,
    coalesce(exact.article_id, bare.article_id, by_path.article_id) is not null or not (
        fronts.path is not null
        or regexp_matches(located.path, '(?i)^/(tags?|topics?|categor(y|ies)|sections?|authors?)(/[^/]+)?$|/page/\d+$')
        or regexp_matches(located.path, '(?i)^/(search|log-?in|log-?out|sign-?in|sign-?up|register|account)(/|$)')
        or regexp_matches(located.path, '(?i)^/(subscribe|checkout|newsletters?|(about|contact)(-us)?|404)$')
        or regexp_matches(located.path, '(?i)^/(privacy|cookies?|terms)(-policy|-of-use)?$')
    ) as is_story
from located
left join listed as exact on located.page = exact.page
left join listed as bare on split_part(located.page, '?', 1) = bare.page
left join by_path on located.path = by_path.path and (by_path.has_no_host or located.page like '/%')
left join fronts on located.path = fronts.path and located.page not like '%?%'
