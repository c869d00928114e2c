-- One row is the story, among its reader's last twenty, that an example's story is most like in its words.
-- like_id: The story that they read.
-- cosine: Of the two stories' TF-IDF vectors.
with batch as (
    select * from examples
),

latest as (
    select p.group_id, r.article_id
    from list_profiles as p
    inner join profile_reads as r on p.profile_id = r.profile_id and r.recency <= 20
    union
    select group_id, article_id from recent_reads
),

-- Terms are unnested last, so that no join meets on the term alone.
stories as (
    select article_id, list(struct_pack(term_id, unit_weight)) as terms
    from article_tfidf
    where
        article_id in (
            select batch.article_id from batch
            union all
            select latest.article_id from latest
        )
    group by all
),

offered_terms as (
    select e.example_id, e.group_id, unnest(stories.terms, recursive := true)
    from batch as e
    inner join stories on e.article_id = stories.article_id
),

read_terms as (
    select latest.group_id, latest.article_id, unnest(stories.terms, recursive := true)
    from latest
    inner join stories on latest.article_id = stories.article_id
),

cosines as (
    select o.example_id, r.article_id, round(sum(o.unit_weight * r.unit_weight), 6) as cosine
    from offered_terms as o
    inner join read_terms as r on o.group_id = r.group_id and o.term_id = r.term_id
    group by all
)

select example_id, arg_max(article_id, (cosine, article_id)) as like_id, max(cosine) as cosine
from cosines
group by all
