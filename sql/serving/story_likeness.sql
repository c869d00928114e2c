-- One row is the story, among its reader's last twenty, that an example's story is most like. For a list with no
-- reader, that can only be the page. Numbers and the names of sites or feeds do not count, and the likeness must
-- stand without the heaviest shared term, so that it never rests on one word.
-- like_id: The story that it is like.
-- cosine: Of the two stories' TF-IDF vectors, over the terms that count.
with latest as (
    select group_id, article_id from already_read
    qualify row_number() over (partition by group_id order by read_at desc nulls last, article_id asc) <= 20
),

bylines as (
    select w.article_id, concat_ws(' ', w.title[length(w.headline) + 1:], lower(b.source)) as byline
    from stored_story_wording as w
    inner join stored_story_basics as b on w.article_id = b.article_id
    where
        w.article_id in (
            select e.article_id from examples as e
            union all
            select latest.article_id from latest
        )
),

-- `key_terms` would lack the names in today's news, which are newer than the vocabulary. Here they count as rare.
weighted as (
    select
        t.article_id,
        t.term,
        (1 + ln(t.tf)) * coalesce(v.idf, (select greatest(max(rare.idf), 1) from stored_vocabulary as rare)) as weight,
        regexp_matches(t.term, '^\pL\pM*\pL') and not contains(bylines.byline, t.term) as is_word
    from stored_article_terms as t
    inner join bylines on t.article_id = bylines.article_id
    left join stored_vocabulary as v on t.term = v.term
),

-- Terms are unnested last, so that no join meets on the term alone.
stories as (
    select
        article_id,
        sqrt(sum(weight * weight)) as length,
        list(struct_pack(term, weight)) filter (is_word and weight > 0) as words
    from weighted
    group by all
),

offered_terms as (
    select e.example_id, e.group_id, stories.length, unnest(stories.words, recursive := true)
    from examples as e
    inner join stories on e.article_id = stories.article_id
),

read_terms as (
    select latest.group_id, latest.article_id, stories.length, unnest(stories.words, recursive := true)
    from latest
    inner join stories on latest.article_id = stories.article_id
),

products as (
    select o.example_id, r.article_id, o.weight * r.weight / (o.length * r.length) as product
    from offered_terms as o
    inner join read_terms as r on o.group_id = r.group_id and o.term = r.term
),

cosines as (
    select example_id, article_id, round(sum(product), 6) as cosine
    from products
    group by all
    having cosine - max(product) >= 0.1
)

select example_id, arg_max(article_id, (cosine, article_id)) as like_id, max(cosine) as cosine
from cosines
group by all
