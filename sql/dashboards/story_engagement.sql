-- One row is a story that people were timed on. Bots are left out, and a visit counts for at most half an hour.
-- timed_reads: How many people were timed on it.
-- engaged_seconds: Their time on it, in all. It adds up over stories, as timed_reads does.
-- mean_seconds: engaged_seconds / timed_reads.
-- median_seconds: The time of its middle reader.
select
    t.article_id,
    a.title,
    a.section,
    count(*) as timed_reads,
    sum(t.read_seconds) as engaged_seconds,
    avg(t.read_seconds) as mean_seconds,
    median(t.read_seconds) as median_seconds
from timed_reads as t
inner join articles as a on t.article_id = a.article_id
group by t.article_id, a.title, a.section
