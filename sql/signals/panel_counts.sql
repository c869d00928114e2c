-- One row counts the panel's readers of one of the current lists' `recent_reads`, as that stood when it changed.
-- readers: How many had opened the story.
select article_id, known_at, sum(count(*)) over so_far as readers
from panel_reads
where article_id in (select r.article_id from recent_reads as r)
group by article_id, known_at
window so_far as (partition by article_id order by known_at rows unbounded preceding)
