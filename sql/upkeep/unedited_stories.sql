-- Stands in for `raw_articles`, with the later edits in `stories_at_the_cut` undone. A withdrawal always holds.
select newest.*
from raw_articles as newest
anti join stories_at_the_cut as c on newest.article_id = c.article_id and c.is_edited
where newest.is_current
union all
select
    earlier.* replace (
        true as is_current,
        coalesce(earlier.published_at, newest.published_at) as published_at,
        a.withdrawn_at as withdrawn_at,
        false as is_hidden
    )
from stories_at_the_cut as c
inner join raw_articles as earlier on c.row_id = earlier.row_id
inner join raw_articles as newest on c.article_id = newest.article_id and newest.is_current
inner join story_basics as a on c.article_id = a.article_id
where c.is_edited
