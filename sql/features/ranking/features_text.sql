-- How the story's words match the reader's long history, by TF-IDF. Each story speaks by its eight heaviest terms.
-- match: The story's mean cosine with the reader's history, less its mean cosine with the average reader's.
-- usual: Its mean cosine with the average reader's history.
-- recent: Its cosines with that history summed, with the nth latest story weighing 1 / n.
-- @cache
with batch as (
    select * from examples
),

profiles as (
    select * from list_profiles
),

long_reads as (
    select * from profile_reads
),

stories as (
    select * from stored_key_terms
),

sizes as (
    select profile_id, count(*) as stories from long_reads
    group by all
),

pairs as (
    select distinct p.profile_id, e.article_id
    from batch as e
    inner join profiles as p on e.group_id = p.group_id
),

-- Terms are unnested last, so that no join meets on the term alone.
pair_terms as (
    select pairs.*, unnest(stories.terms, recursive := true)
    from pairs
    inner join stories using (article_id)
),

read_terms as (
    select r.profile_id, r.recency, unnest(stories.terms, recursive := true)
    from long_reads as r
    inner join stories using (article_id)
),

matches as (
    select
        p.profile_id,
        p.article_id,
        sum(p.weight * r.weight) as cosines,
        sum((p.weight * r.weight / r.recency)::float) as recent
    from pair_terms as p
    inner join read_terms as r using (profile_id, term_id)
    group by all
)

select
    e.example_id,
    (coalesce(matches.cosines, 0) / sizes.stories - stories.usual)::float as match,
    stories.usual::float as usual,
    coalesce(matches.recent, 0)::float as recent
from batch as e
inner join profiles as p on e.group_id = p.group_id
left join stories on e.article_id = stories.article_id
left join sizes on p.profile_id = sizes.profile_id
left join matches on p.profile_id = matches.profile_id and e.article_id = matches.article_id
