-- One row is a normalised class of the ratings that have one value and one list of classes, the reader's and the
-- publisher's together. Lists repeat, so the paper's steps work on these rather than on every rating.
-- n: How many such ratings there are. Repeated ratings of a story count.
-- @cache
with alike as (
    select class_list_id, rating, count(*) as n, first(classes) as typed, first(publisher_classes) as published
    from paper_visits
    where rating is not null
    group by all
),

exploded as (
    select class_list_id, rating, n, unnest(list_concat(typed, published)) as spelling from alike
)

select distinct e.class_list_id, e.rating, s.class, e.n
from exploded as e
inner join class_spellings as s on e.spelling = s.spelling
