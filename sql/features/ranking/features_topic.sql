-- How the story's topics match the reader's history, by `story_vectors`.
-- match: The story's mean cosine with the reader's long history, less its mean cosine with the average reader's.
-- usual: Its mean cosine with the average reader's history.
-- nearest: Its mean cubed cosine with the latest 25, in which only stories much like it count. Null for word vectors.
-- recent_max: Its greatest cosine with one of the reader's last three stories.
-- recent_mean: Its mean cosine with those three.
-- page: Its cosine with the story on whose page it was shown.
-- @cache
with batch as (
    select e.example_id, e.group_id, e.article_id, p.profile_id
    from examples as e
    inner join list_profiles as p on e.group_id = p.group_id
),

candidates as (
    select * from story_vectors
    where article_id in (select batch.article_id from batch)
),

-- The stories that weigh most stand for them all, so that the cost does not grow with the catalogue.
usual_stories as (
    select article_id, share from stored_average_reader
    order by share desc, md5(article_id) asc
    limit 5000
),

usual_parts as (
    select a.share / sum(a.share) over () as share, unnest(range(len(v.vector))) as axis, unnest(v.vector) as part
    from usual_stories as a
    inner join story_vectors as v on a.article_id = v.article_id
),

usual_sums as (
    select axis, sum(share * part)::float as part from usual_parts
    group by all
),

usual as (
    select list(part order by axis) as vector from usual_sums
),

read_vectors as (
    select * from story_vectors
    where article_id in (select r.article_id from profile_reads as r)
),

read_parts as (
    select article_id, unnest(range(len(vector))) as axis, unnest(vector) as part from read_vectors
),

taste_parts as (
    select r.profile_id, parts.axis, avg(parts.part)::float as part
    from profile_reads as r
    inner join read_parts as parts on r.article_id = parts.article_id
    group by all
),

tastes as (
    select profile_id, list(part order by axis) as vector from taste_parts
    group by all
),

-- With word vectors this adds nothing, so it is not worked out.
pairs as (
    select distinct profile_id, article_id from batch
    where exists (from embedded_stories)
),

nearest as (
    select pairs.profile_id, pairs.article_id, avg(greatest(list_inner_product(v.vector, w.vector), 0) ** 3) as nearest
    from pairs
    inner join profile_reads as r on pairs.profile_id = r.profile_id and r.recency <= 25
    inner join candidates as v on pairs.article_id = v.article_id
    inner join read_vectors as w on r.article_id = w.article_id
    group by all
),

recent as (
    select
        e.example_id,
        max(list_inner_product(v.vector, w.vector)) as recent_max,
        avg(list_inner_product(v.vector, w.vector)) as recent_mean
    from batch as e
    inner join recent_reads as r on e.group_id = r.group_id and r.recency <= 3
    inner join candidates as v on e.article_id = v.article_id
    inner join story_vectors as w on r.article_id = w.article_id
    group by all
)

select
    e.example_id,
    list_inner_product(v.vector, tastes.vector) - list_inner_product(v.vector, usual.vector) as match,
    list_inner_product(v.vector, usual.vector) as usual,
    nearest.nearest::float as nearest,
    recent.recent_max,
    recent.recent_mean::float as recent_mean,
    list_inner_product(v.vector, page.vector) as page
from batch as e
cross join usual
left join candidates as v on e.article_id = v.article_id
left join tastes on e.profile_id = tastes.profile_id
left join nearest on e.profile_id = nearest.profile_id and e.article_id = nearest.article_id
left join recent on e.example_id = recent.example_id
left join click_lists as l on e.group_id = l.group_id
left join story_vectors as page on l.page_article_id = page.article_id
