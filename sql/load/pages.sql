-- The story that each page stands for, if any: the fronts, and the pages with a path in `load_paths`.
--
-- A page is the story that a file gave its URL to: the very same URL, or else one with the same path and the same
-- values in the parameters that tell stories apart on that path. Once there is a story list, no other page is a
-- story. Until then any is, but for fronts, searches and account pages, and its id is its URL with nothing private.
with parents as (
    select distinct
        path,
        unnest([regexp_extract(path, '^(/[^/]+)/', 1), regexp_extract(path, '^(/[^/]+/[^/]+)/', 1)]) as parent
    from pages
),

-- A short path of plain words is a front if two pages lie below it, or if a section has its name.
fronts as (
    select parent as path from parents
    group by all
    having count(*) >= 2 and regexp_full_match(parent, '(/\pL+(-\pL+)?)+|/20\d\d(/\d\d)?')
    union
    select '/' || replace(lower(section), ' ', '-') from raw_articles
),

judged as (
    select
        pages.*,
        not regexp_matches(pages.safe_url, '[?#]') as is_plain,
        is_plain and regexp_full_match(
            lower(pages.path),
            '/(home|homepage|frontpage|index|(en|de|fr|es|pt|it|nl|da|sv|no|fi|pl|uk|us)(-[a-z]{2})?)?'
        ) as is_home,
        -- A route after # is a path too.
        lower(pages.path || regexp_extract(pages.safe_url, '#!?(/.*)', 1)) as route,
        is_home
        or (fronts.path is not null and is_plain)
        or regexp_matches(route, '^/+(tags?|topics?|categor(y|ies)|sections?|authors?)(/[^/]+)?$|/page/\d+$')
        or regexp_matches(route, '^/+(subscribe|newsletters?|(about|contact)(-us)?|404)$')
        or regexp_matches(route, '^/+(privacy|cookies?|terms)(-policy|-of-use)?$')
        or regexp_matches(
            route,
            '^/+([a-z]{2}/)?(my[-_]?)?(search|register|accounts?|profiles?|users?|me|settings|preferences|checkout|'
            || 'cart|(wp-)?admin|preview|invite|o?auth|callback|reset|verify|confirm|activate)(\.\w+)?(/|$)'
        )
        or regexp_matches(
            route,
            '/((wp-)?log[-_]?(in|out)|sign[-_]?(in|up|out)|unsubscribe|magic[-_]?link|passwords?([-_]?reset)?|'
            || '(reset|forgot|verify|confirm|activate|change|set)[-_]?(password|e-?mail|account))(\.\w+)?(/|$)'
        )
        or regexp_matches(route, '[^/]@[^/]+\.\w')
        -- A one-word path that is never opened without a token is such a page in any language.
        or (
            regexp_full_match(route, '/[\pL.]+')
            and bool_and(pages.has_secret and is_plain) filter (pages.is_logged)
                over (partition by pages.host, pages.path)
        ) is true as is_no_story
    from pages
    left join fronts on pages.path = fronts.path
    where fronts.path is not null or pages.path in (select load_paths.path from load_paths)
),

-- A listed story with no id goes by its URL: the whole one, if that alone tells it from another.
listed as (
    select
        page,
        case
            when len(parameters) > 0 and count(distinct parameters) over (partition by listed_url) > 1 then page
            else listed_url
        end as article_id
    from judged
    where page in (
        select a.page from raw_articles as a
        where a.is_listed and not a.has_own_id
    )
),

-- A story list outranks a log, and an id outranks a URL. A log must give the URL to one story alone.
named as (
    select
        p.page, p.host, p.path, p.parameters, p.telling_names,
        bool_or(a.is_listed) as is_listed,
        bool_or(a.has_own_id) as has_own_id,
        arg_max(
            case when a.has_own_id then a.article_id else listed.article_id end,
            (a.is_listed, a.has_own_id, a.source_id, a.row_id)
        ) as article_id
    from raw_articles as a
    inner join judged as p on a.page = p.page
    left join listed on a.page = listed.page
    where (a.is_listed and not p.is_home) or (a.has_own_id and not p.is_no_story)
    group by all
    having bool_or(a.is_listed) or count(distinct a.article_id) = 1
),

-- If stories share a path, any parameter of a listed URL may be what tells them apart.
telling as (
    select
        path,
        list_distinct(flatten(list(telling_names))) as names,
        case
            when count(distinct article_id) > 1
                then list_distinct(list_transform(flatten(list(parameters)), lambda p: split_part(p, '=', 1)))
        end as all_names
    from named
    group by path
),

keyed as (
    select
        p.page,
        p.host,
        p.path,
        list_filter(p.parameters, lambda x: list_contains(t.names, split_part(x, '=', 1))) as usual_key,
        -- A path that names a story by itself may be opened without the parameters of its listed URL.
        p.is_slug and not regexp_matches(p.bare_url, '[?#]')
        and (len(usual_key) = 0 or named.page is not null) as is_named_by_path,
        unnest([1, 2, 3]) as looseness,
        unnest([
            list_filter(p.parameters, lambda x: list_contains(coalesce(t.all_names, t.names), split_part(x, '=', 1))),
            usual_key,
            case when is_named_by_path then [] end
        ]) as key,
        -- An id that no story on the path has makes another page, unless the path names the story by itself.
        not p.is_slug and len(t.names) = 0 and regexp_matches(p.bare_url, '[?#]') as has_other_id
    from judged as p
    inner join telling as t on p.path = t.path
    left join named on p.page = named.page
),

owners as (
    select
        k.path, k.looseness, k.key, k.host, named.is_listed, named.has_own_id,
        min(named.article_id) as least_id, max(named.article_id) as greatest_id
    from keyed as k
    inner join named on k.page = named.page
    group by all
),

candidates as (
    select
        p.page, o.least_id, o.greatest_id, o.is_listed, o.has_own_id, p.looseness, p.host = o.host as has_same_host
    from keyed as p
    inner join owners as o on p.path = o.path and p.looseness = o.looseness and p.key = o.key
    where (p.host = o.host or '' in (p.host, o.host)) and not p.has_other_id
    union all
    select page, article_id, article_id, is_listed, has_own_id, 0, true from named
),

nearest as (
    select * from candidates
    qualify
        rank() over (partition by page order by is_listed desc, has_own_id desc, looseness asc, has_same_host desc) = 1
),

matched as (
    select page, min(least_id) as article_id from nearest
    group by page
    having min(least_id) = max(greatest_id)
),

-- Where a path that could name a story is also opened bare, an unknown parameter is only tracking.
opened_bare as (
    select distinct safe_url from judged
    where is_slug and is_logged
)

select
    p.page,
    case
        when matched.article_id is not null then matched.article_id
        when p.is_no_story or (select bool_or(a.is_listed) from raw_articles as a) then null
        when opened_bare.safe_url is not null then p.bare_url
        else p.safe_url
    end as article_id
from judged as p
left join matched on p.page = matched.page
left join opened_bare on p.bare_url = opened_bare.safe_url
