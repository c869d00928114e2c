-- How the story's words match the reader's long history, by TF-IDF. Each story speaks by its eight heaviest terms.
-- match: The story's mean cosine with the reader's history, less its mean cosine with the average reader's.
-- usual: Its mean cosine with the average reader's history.
-- recent: Its summed cosine with the reader's last five stories.
-- @cache
-- @tasks click topn
with key_terms as (
    select article_id, term_id, unit_weight::float as weight
    from article_tfidf
    qualify row_number() over (partition by article_id order by unit_weight desc, term_id asc) <= 8
),

usual_terms as (
    select t.term_id, sum(a.share * t.weight) as weight
    from average_reader as a
    inner join key_terms as t on a.article_id = t.article_id
    group by all
),

stories as (
    select t.article_id, list((t.term_id, t.weight)::struct(term_id integer, weight float)) as terms, coalesce(sum(t.weight * u.weight), 0) as usual
    from key_terms as t
    left join usual_terms as u on t.term_id = u.term_id
    group by all
),

sizes as (
    select profile_id, count(*) as stories from profile_reads group by all
),

pairs as (
    select distinct p.profile_id, e.article_id
    from examples as e
    inner join list_profiles as p on e.group_id = p.group_id
),

-- Terms are unnested last, so that no join meets on the term alone.
long_matches as (
    select t.profile_id, t.article_id, sum(t.weight * r.weight) as cosines
    from (select pairs.*, unnest(s.terms, recursive := true) from pairs inner join stories as s using (article_id)) as t
    inner join (
        select p.profile_id, unnest(s.terms, recursive := true)
        from profile_reads as p inner join stories as s using (article_id)
    ) as r using (profile_id, term_id)
    group by all
),

recent_matches as (
    select t.example_id, sum(t.weight * r.weight) as cosines
    from (
        select e.example_id, e.group_id, unnest(s.terms, recursive := true)
        from examples as e inner join stories as s using (article_id)
    ) as t
    inner join (
        select p.group_id, unnest(s.terms, recursive := true)
        from recent_reads as p inner join stories as s using (article_id)
    ) as r using (group_id, term_id)
    group by all
)

select
    e.example_id,
    (coalesce(long_matches.cosines, 0) / sizes.stories - stories.usual)::float as match,
    stories.usual::float as usual,
    coalesce(recent_matches.cosines, 0)::float as recent
from examples as e
inner join list_profiles as p on e.group_id = p.group_id
left join stories on e.article_id = stories.article_id
left join sizes on p.profile_id = sizes.profile_id
left join long_matches on p.profile_id = long_matches.profile_id and e.article_id = long_matches.article_id
left join recent_matches on e.example_id = recent_matches.example_id
