-- One row suggests that a rarer class is another spelling of a commoner one: a plural, or a slip of one letter.
-- alias: The rarer class.
-- class: The commoner class.
-- alias_stories: How many stories have the rarer class.
-- class_stories: How many stories have the commoner class.
-- reason: plural or typo.
with counted as (
    select class, replace(class, ' ', '') as letters, count(*) as stories
    from story_classes
    where not regexp_matches(class, '\pN') and length(class) <= 60
    group by all
),

-- Two spellings one slip apart have a key in common, so no class is compared with all the others.
keyed as (
    select
        *,
        unnest(list_concat(
            [letters, regexp_replace(letters, '(ies|es|s|y)$', '')],
            list_transform(range(length(letters)), lambda i: left(letters, i) || letters[i + 2:])
        )) as key
    from counted
),

pairs as (
    select distinct
        rare.class as alias,
        common.class,
        rare.stories as alias_stories,
        common.stories as class_stories,
        case
            when least(length(rare.letters), length(common.letters)) < 3 then null
            when rare.letters in (common.letters || 's', common.letters || 'es', common.letters[:-2] || 'ies')
                then 'plural'
            when common.letters in (rare.letters || 's', rare.letters || 'es', rare.letters[:-2] || 'ies') then 'plural'
            when length(common.letters) > 4 and damerau_levenshtein(rare.letters, common.letters) = 1 then 'typo'
        end as reason
    from keyed as rare
    inner join keyed as common on rare.key = common.key
    where (rare.stories, rare.class) < (common.stories, common.class)
)

select * from pairs
where reason is not null
qualify row_number() over (partition by alias order by class_stories desc, class asc) = 1
