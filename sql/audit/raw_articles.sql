-- The stories that are out by the time $1 or in the rows that stay, with no later withdrawal.
-- Training stories stay too, as fitted statistics are made of them.
select a.* replace (case when a.withdrawn_at <= $1 then a.withdrawn_at end as withdrawn_at)
from real_raw_articles as a
cross join settings as s
where
    not s.is_temporal
    or a.published_at < $1
    or a.article_id in (
        select l.article_id from first_logs as l
        union
        select i.page_article_id from raw_impressions as i
        union
        select e.article_id from examples as e
        union
        select t.article_id from real_training_articles as t
    )
