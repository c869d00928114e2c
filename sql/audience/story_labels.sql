-- One row is a story's section, one of the publisher's other classes for it, or one of its authors.
-- Authors come from a column of the story list named author, authors, byline or author.name, split at ; and |.
-- kind: section, class or author.
-- name: Its name.
with entries as (
    select article_id, unnest(map_entries(extra)) as entry from articles
),

authors as (
    select article_id, trim(unnest(regexp_split_to_array(entry['value'], '[;|]'))) as name
    from entries
    where regexp_full_match(lower(entry['key']), '(authors?|byline)([._ ]?names?)?')
)

select article_id, 'section' as kind, section as name from articles
where section is not null
union all
select c.article_id, 'class', c.class from article_classes as c
anti join articles as a on c.class = lower(a.section)
union all
select distinct article_id, 'author', name from authors
where name != ''
