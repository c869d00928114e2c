-- A story's newest row is current: by its own time of update, else by when it was loaded.
-- A story list outranks what a log says in passing, and a page that is no story has no current row.
update raw_articles set is_current = not raw_articles.is_current
from (
    select
        a.row_id,
        row_number() over (
            partition by a.article_id
            order by s.kind = 'stories' desc, coalesce(a.updated_at, s.loaded_at) desc, a.row_id desc
        ) = 1
        and coalesce(pages.is_story, true) as is_newest
    from raw_articles as a
    left join sources as s on a.source_id = s.source_id
    left join pages on a.page = pages.page
) as ranked
where raw_articles.row_id = ranked.row_id and raw_articles.is_current != ranked.is_newest;
