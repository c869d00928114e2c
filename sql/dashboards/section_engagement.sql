-- One row is a section that people were timed on. Bots are left out, and a visit counts for at most half an hour.
-- readers: How many people were timed on it. Summed over sections, they double-count.
-- timed_reads: How many of its stories they were timed on, summed over them.
-- engaged_seconds: Their time on it, in all. It adds up over sections, as timed_reads does.
-- mean_seconds: engaged_seconds / timed_reads. `low` and `high` are its interval, from 30 readers on.
with totals as (
    select a.section, count(*) as n, sum(t.read_seconds) as seconds
    from timed_reads as t
    inner join articles as a on t.article_id = a.article_id
    group by a.section, t.user_id
),

sections as (
    select
        section,
        count(*) as readers,
        sum(n)::bigint as timed_reads,
        sum(seconds) as engaged_seconds,
        engaged_seconds / timed_reads as mean_seconds,
        -- A reader's times are alike, so the error is worked out from each reader's totals.
        sum(seconds ^ 2) - 2 * mean_seconds * sum(seconds * n) + mean_seconds ^ 2 * sum(n * n) as squares,
        case when readers >= 30 then 1.96 * sqrt(abs(squares)) / timed_reads end as margin
    from totals
    group by section
)

select
    section,
    readers,
    timed_reads,
    engaged_seconds,
    mean_seconds,
    mean_seconds - margin as low,
    mean_seconds + margin as high
from sections
