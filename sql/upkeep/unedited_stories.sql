-- Stands in for `raw_articles`, with the later edits in `stories_at_the_cut` undone. A withdrawal always holds.
select newest.*
from raw_articles as newest
anti join stories_at_the_cut as c on newest.article_id = c.article_id and c.is_edited
where newest.is_current
union all
select
    newest.* replace (
        c.title as title,
        c.abstract as abstract,
        c.body as body,
        c.source as source,
        c.section as section,
        c.subsection as subsection,
        c.tags as tags,
        list_concat([c.section, c.subsection], c.tags) as classes,
        c.published_at as published_at,
        c.extra as extra
    )
from raw_articles as newest
inner join stories_at_the_cut as c on newest.article_id = c.article_id and c.is_edited
where newest.is_current
