-- How the story's topics match the reader's history, by the dense vectors in `article_vectors`.
-- match: The story's mean cosine with the reader's long history, less its mean cosine with the average reader's.
-- usual: Its mean cosine with the average reader's history.
-- recent_max: Its greatest cosine with one of the reader's last three stories.
-- recent_mean: Its mean cosine with those three.
-- page: Its cosine with the story on whose page it was shown.
-- @cache
with batch as (
    select * from examples
),

parts as (
    select article_id, unnest(range(32)) as axis, unnest(vector) as part
    from article_vectors
),

usual_parts as (
    select parts.axis, sum(a.share * parts.part) as part
    from stored_average_reader as a
    inner join parts on a.article_id = parts.article_id
    group by all
),

usual as (
    select list(part order by axis)::float[32] as vector from usual_parts
),

taste_parts as (
    select r.profile_id, parts.axis, avg(parts.part) as part
    from profile_reads as r
    inner join parts on r.article_id = parts.article_id
    group by all
),

tastes as (
    select profile_id, list(part order by axis)::float[32] as vector from taste_parts
    group by all
),

recent as (
    select
        e.example_id,
        max(array_inner_product(v.vector, w.vector)) as recent_max,
        avg(array_inner_product(v.vector, w.vector)) as recent_mean
    from batch as e
    inner join recent_reads as r on e.group_id = r.group_id and r.recency <= 3
    inner join article_vectors as v on e.article_id = v.article_id
    inner join article_vectors as w on r.article_id = w.article_id
    group by all
)

select
    e.example_id,
    array_inner_product(v.vector, tastes.vector) - array_inner_product(v.vector, usual.vector) as match,
    array_inner_product(v.vector, usual.vector) as usual,
    recent.recent_max,
    recent.recent_mean::float as recent_mean,
    array_inner_product(v.vector, page.vector) as page
from batch as e
cross join usual
inner join list_profiles as p on e.group_id = p.group_id
left join article_vectors as v on e.article_id = v.article_id
left join tastes on p.profile_id = tastes.profile_id
left join recent on e.example_id = recent.example_id
left join click_lists as l on e.group_id = l.group_id
left join article_vectors as page on l.page_article_id = page.article_id
