-- One row is a story that appears in the logs.
-- first_logged_at: When it was first shown, read or rated; null if the logs have no times.
-- first_source: The feed named by its first rating.
-- @stored by story
with mentions as (
    select article_id, min(rated_at) as logged_at, arg_min_null(source, (rated_at, rating_id)) as source
    from ratings
    group by all
    union all by name
    select article_id, min(occurred_at) as logged_at from events
    group by all
    union all by name
    select article_id, min(shown_at) as logged_at from impressions
    where is_shown is not false
    group by all
    union all by name
    select distinct article_id from impressions
    where not is_shown
    union all by name
    select article_id, min(read_at) as logged_at from histories
    group by all
)

select
    article_id,
    min(logged_at) as first_logged_at,
    min(source) as first_source
from mentions
group by all
