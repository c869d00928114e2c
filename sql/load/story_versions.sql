-- The versions of the touched stories, in order, each with what it inherits from those before.
-- What logs say comes first, so that any story list outranks it. Then versions go by their time of update. One with
-- none counts as made just after those loaded before it.
with touched as (
    select * from raw_articles
    where article_id in (select load_stories.article_id from load_stories)
    qualify count(*) over (partition by article_id) > 1 or version is distinct from 1 or not is_current or not is_listed
),

dated as (
    select
        *,
        coalesce(
            updated_at, max(updated_at) over (partition by article_id, is_listed order by source_id, row_id)
        ) as sorted_at
    from touched
),

-- Of the URLs in the logs that lead to a story, the shortest is its own.
numbered as (
    select
        dated.* replace (
            case
                when dated.is_listed then dated.url
                else
                    arg_min(pages.safe_url, (length(pages.safe_url), pages.safe_url))
                    filter (not dated.is_listed and pages.article_id = dated.article_id)
                        over (partition by dated.article_id)
            end as url,
            row_number() over (
                partition by dated.article_id
                order by
                    dated.is_listed, dated.sorted_at nulls first,
                    case when not dated.is_listed then hash(dated.page, dated.given) end, dated.source_id, dated.row_id
            ) as version
        ),
        list_append(
            dated.given, case when not dated.is_listed and pages.article_id = dated.article_id then 'url' end
        ) as said
    from dated
    left join pages on dated.page = pages.page
),

-- Each value is wrapped in a list, so that a blank which a file gave is carried on too.
carried as (
    select
        row_id,
        version,
        version = max(version) over (partition by article_id) as is_current,
        (last_value(case when 'title' in said then [title] end ignore nulls) over w)[1] as title,
        (last_value(case when 'abstract' in said then [abstract] end ignore nulls) over w)[1] as abstract,
        (last_value(case when 'body' in said then [body] end ignore nulls) over w)[1] as body,
        (last_value(case when 'source' in said then [source] end ignore nulls) over w)[1] as source,
        (last_value(case when 'section' in said then [section] end ignore nulls) over w)[1] as section,
        (last_value(case when 'subsection' in said then [subsection] end ignore nulls) over w)[1] as subsection,
        (last_value(case when 'tags' in said then [tags] end ignore nulls) over w)[1] as tags,
        (last_value(case when 'url' in said then [url] end ignore nulls) over w)[1] as url,
        (last_value(case when 'published_at' in said then [published_at] end ignore nulls) over w)[1] as published_at,
        (last_value(case when 'withdrawn_at' in said then [withdrawn_at] end ignore nulls) over w)[1] as withdrawn_at
    from numbered
    window w as (partition by article_id order by version rows unbounded preceding)
),

classed as (
    select *, list_filter(list_concat([section, subsection], tags), lambda name: name is not null) as named
    from carried
)

select
    * exclude (named),
    list_select(
        named, list_filter(generate_series(1, len(named)), lambda n: list_position(named, named[n]) = n)
    ) as classes
from classed
