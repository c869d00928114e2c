-- One row is a story in a long history: one of its latest hundred.
-- profile_id: As in `list_profiles`.
-- recency: 1 for the latest.
-- @cache
with profiles as (
    select distinct profile_id, user_id, day_at
    from list_profiles
    where history_id is null
),

numbers as (
    select p.profile_id, p.user_id, c.reads, unnest(generate_series(greatest(c.reads - 99, 1), c.reads)) as read_number
    from profiles as p
    asof inner join read_counts as c on p.user_id = c.user_id and p.day_at > c.known_at
)

select n.profile_id, r.article_id, n.reads - n.read_number + 1 as recency
from numbers as n
inner join batch_reads as r on n.user_id = r.user_id and n.read_number = r.read_number
union all
select history_id, article_id, recency
from supplied_reads
where recency <= 100
union all
select distinct profile_id, page_article_id, 1
from list_profiles
where page_article_id is not null
