-- One row is a story whose newest version has a vector of the best model in `embeddings`.
-- That is the publisher's, if half of the newest 1,000 stories have one. Else it is the pretrained model in use.
-- model: The same in every row.
-- content_key: As in `embeddings`.
with stories as (
    select c.article_id, c.text_key, c.vector_key, b.available_at
    from story_contents as c
    inner join stored_story_basics as b on c.article_id = b.article_id
    where c.is_current and coalesce(c.text_key, c.vector_key) is not null
),

newest as (
    select vector_key from stories
    order by available_at desc nulls last, article_id desc
    limit 1000
),

models as (
    select e.model, 1 as preference
    from newest as n
    inner join embeddings as e on n.vector_key = e.content_key
    group by e.model
    having 2 * count(*) >= (select count(*) from newest)
    union all
    select model, 2 from pretrained_models
    where purpose = 'vectors' and is_in_use
),

best as (
    select * from models
    order by preference, model
    limit 1
),

wanted as (
    select
        s.article_id,
        s.available_at,
        b.model,
        case when b.preference = 1 then s.vector_key else s.text_key end as content_key
    from stories as s
    cross join best as b
)

select wanted.*
from wanted
semi join embeddings as e on wanted.model = e.model and wanted.content_key = e.content_key
