-- One row is a placement on a day: how many first reads came from it. Each counts once. Bots are left out.
-- placement: The first that the log names for the read, else the send that it is credited to, else null. In lower case.
with placements as (
    select user_id, article_id, placement, read_at from placed_reads
    union all
    select user_id, article_id, lower(send), read_at from credited_reads
    where placement is null
),

firsts as (
    select user_id, article_id, arg_min(placement, (read_at, placement)) as placement from placements
    group by all
)

select r.day, firsts.placement, count(*) as reads
from audience_reads as r
left join firsts on r.user_id = firsts.user_id and r.article_id = firsts.article_id
group by all
