-- The stories in the copied logs, and up to $1 others. A story's feed is a given, even if only the logs name it.
-- So is the time at which it entered a task's catalogue: the protocol tells that to every replay mode.
select
    r.* replace (
        a.article_id as article_id,
        true as is_current,
        a.source as source,
        case when rules.log is null then a.available_at else r.published_at end as published_at
    )
from articles as a
left join raw_articles as r on a.article_id = r.article_id and r.is_current
left join first_logs as l on a.article_id = l.article_id
cross join settings as s
inner join task_rules as rules on s.task = rules.task
qualify
    l.article_id is not null
    or row_number() over (partition by l.article_id is null order by hash(a.article_id)) <= $1
