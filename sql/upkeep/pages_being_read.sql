-- The stories that `related --all` covers: those read in the two days before $1, or out since then and before $2.
-- Those that came out in the last three hours lead, as their readers are still to come. The rest go by recent reads.
with reads as (
    select article_id, sum(amount * exp(epoch(counted_at - $1) / 3600 / 3)) as decayed
    from stored_story_counts
    where kind = 'read' and counted_at > $1 - interval 2 day and counted_at <= $1
    group by all
)

select a.article_id
from stored_story_basics as a
left join reads on a.article_id = reads.article_id
where
    a.available_at < $2
    and coalesce(a.withdrawn_at > $2, true)
    and (reads.decayed is not null or a.available_at > $1 - interval 2 day)
order by a.available_at > $1 - interval 3 hour desc, round(reads.decayed, 6) desc nulls last, a.article_id asc
