-- One row is a spelling of a class, in the data or in `class_aliases`, and the class that it stands for.
-- Case, width, spaces and punctuation do not matter, except in such names as C++, C#, R&D and 1.5.
-- A spelling of punctuation alone has no row. Aliases may form chains, and of two for one spelling the later wins.
-- spelling: A class as it was typed.
-- @cache
with recursive typed as (
    select unnest(classes) as spelling from raw_ratings
    where is_current
    union
    select unnest(list_append(classes, section)) from raw_articles
    where is_current
    union
    select unnest([alias, class]) from class_aliases
),

-- East Asian text has wide forms of the letters and digits.
widths as (
    select
        array_to_string(list_transform(range(33, 127), lambda code: chr((code + 65248)::integer)), '') as wide,
        array_to_string(list_transform(range(33, 127), lambda code: chr(code::integer)), '') as usual
),

narrowed as (
    select typed.spelling, lower(nfc_normalize(translate(typed.spelling, widths.wide, widths.usual))) as folded
    from typed
    cross join widths
),

-- Materialised, or DuckDB would try the pattern on every row of the log.
split as materialized (
    select
        spelling,
        regexp_extract_all(
            regexp_replace(folded, '(\pL)[.''’]', '\1', 'g'),
            '(?:\pN+(?:[-.,/:]\pN+)*|[\pL\pM\pS&%])+#?'
        ) as words
    from narrowed
),

keyed as (
    select spelling, array_to_string(words, '') as letters, array_to_string(words, ' ') as tidy
    from split
    where len(words) > 0
),

aliases as (
    select old.letters, arg_max(new.letters, a.rowid) as target
    from class_aliases as a
    inner join keyed as old on a.alias = old.spelling
    inner join keyed as new on a.class = new.spelling
    group by all
),

chains as (
    select distinct letters, [letters] as path from keyed
    union all
    select chains.letters, list_append(chains.path, aliases.target)
    from chains
    inner join aliases on chains.path[-1] = aliases.letters
    where not list_contains(chains.path[:-2], chains.path[-1])
),

-- A chain that runs in a circle ends on the circle's first name in the alphabet.
ends as (
    select letters, arg_max(list_min(path[list_position(path, path[-1]):]), len(path)) as target
    from chains
    group by all
),

names as (
    select letters, arg_min(tidy, (spelling not in (select a.class from class_aliases as a), tidy)) as class
    from keyed
    group by all
)

select keyed.spelling, names.class
from keyed
inner join ends on keyed.letters = ends.letters
inner join names on ends.target = names.letters
