-- The stories that `changed_rows` describe, or whose first appearance in the logs, or first rating, they can change.
-- since: No log has shown, read or rated the story before this; null if none has at all.
select r.article_id, least(min(r.occurred_at), min(f.first_logged_at)) as since
from changed_rows as r
left join stored_first_logs as f on r.article_id = f.article_id
where r.article_id is not null and (r.name = 'raw_ratings' or (f.first_logged_at < r.occurred_at) is not true)
group by r.article_id
