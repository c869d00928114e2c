-- One row is a class that a reader typed with a rating. It is known from that rating's time.
-- @cache
with typed as (
    select row_id as rating_id, user_id, article_id, unnest(classes) as spelling
    from raw_ratings
    where is_current and rating is not null
)

select distinct typed.rating_id, typed.user_id, typed.article_id, s.class
from typed
inner join class_spellings as s on typed.spelling = s.spelling
