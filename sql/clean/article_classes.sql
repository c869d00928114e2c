-- One row is a class that the publisher gave a story. Its section counts as one.
-- @stored
with typed as (
    select article_id, unnest(list_append(classes, section)) as spelling
    from raw_articles
    where is_current
)

select distinct typed.article_id, s.class
from typed
inner join class_spellings as s on typed.spelling = s.spelling
