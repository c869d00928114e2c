-- One row is a story, whether it is in a story list or only in the logs.
-- available_at: From when it can be recommended: its publication, else its first appearance in the logs.
-- @cache
with listed as (
    select * from raw_articles
    where is_current
)

select
    coalesce(listed.article_id, first_logs.article_id) as article_id,
    listed.title,
    listed.abstract,
    listed.body,
    coalesce(listed.source, first_logs.first_source) as source,
    listed.section,
    listed.url,
    listed.published_at,
    -- A section front in an impression list is withdrawn from the start, so that it is never recommended.
    case
        when fronts.page is null then listed.withdrawn_at
        else coalesce(first_logs.first_logged_at, timestamp '1970-01-01')
    end as withdrawn_at,
    coalesce(listed.published_at, first_logs.first_logged_at) as available_at,
    listed.extra
from listed
full join first_logs on listed.article_id = first_logs.article_id
left join pages as fronts on first_logs.article_id = fronts.page and not fronts.is_story
