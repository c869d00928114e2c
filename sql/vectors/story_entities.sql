-- One row is a person, place or organisation that a story names.
-- They come from the story list's column `entities`, else from the tagger of `newsrec embed --entities`.
-- entity: Its name, in lower case.
-- @cache
with tagged as (
    select t.content_key, t.entities
    from tagged_texts as t
    inner join pretrained_models as m on t.model = m.model and m.purpose = 'entities' and m.is_in_use
),

-- The column holds a list in JSON's or Python's notation, or names between bars, semicolons or commas.
lists as (
    select
        c.article_id,
        case
            when c.entities is null then tagged.entities
            when starts_with(c.entities, '[') then try_cast(c.entities as varchar[])
            when regexp_matches(c.entities, '[|;]') then regexp_split_to_array(c.entities, '[|;]')
            else string_split(c.entities, ',')
        end as entities
    from story_contents as c
    left join tagged on c.text_key = tagged.content_key
    where c.is_current
),

named as (
    select article_id, unnest(entities) as name from lists
)

select distinct article_id, lower(trim(name)) as entity
from named
where trim(name) != ''
