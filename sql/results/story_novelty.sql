-- One row is a story, with how few readers had opened it before the cut.
-- novelty: -log2 of the share of readers who had, with one added to both counts.
-- @cache
with earlier as (
    select r.user_id, r.article_id
    from first_reads as r
    inner join settings as s on r.due_at < s.test_from
    anti join bots on r.user_id = bots.user_id
),

audiences as (
    select article_id, count(*) as readers from earlier
    group by all
),

everyone as (
    select count(distinct user_id) as readers from earlier
)

select a.article_id, log2((everyone.readers + 1) / (coalesce(audiences.readers, 0) + 1)) as novelty
from articles as a
cross join everyone
left join audiences on a.article_id = audiences.article_id
