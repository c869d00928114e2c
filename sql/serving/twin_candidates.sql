-- One row is a story of `examples` and any other that shares a rare key of `story_wording` with it. Comparing only
-- these keeps the search for twins in proportion to the number of stories.
-- twin_id: The other story.
-- has_own_address: Whether they have the same URL, and it is not that of a series: one used on three or more days.
-- has_own_excerpt: Whether their excerpts start or end alike, and no third story's does.
-- is_series: Whether the story's title or headline is used on three or more days.
with keys as not materialized (
    unpivot (select article_id, columns('_key$') from stored_story_wording)
    on columns('_key$') into name kind value key
),

offered as (
    select article_id, kind, key from keys
    where article_id in (select e.article_id from examples as e)
),

held as (
    select keys.key, keys.article_id, b.available_at::date as day_at
    from keys
    inner join stored_story_basics as b on keys.article_id = b.article_id
    where keys.key in (select offered.key from offered)
),

holders as (
    select key, list(article_id) as ids, count(distinct day_at) >= 3 as is_recurring
    from held
    group by key
    having count(*) > 1
),

-- What many stories share is a template. Whole copies can be more, as when one story runs in every local edition.
pairs as (
    select offered.article_id, offered.kind, holders.is_recurring, unnest(holders.ids) as twin_id
    from offered
    inner join holders on offered.key = holders.key
    where
        len(holders.ids)
        <= case offered.kind when 'copy_key' then 200 when 'start_key' then 2 when 'end_key' then 2 else 8 end
),

series as (
    select offered.article_id
    from offered
    inner join holders on offered.key = holders.key
    where offered.kind in ('title_key', 'headline_key') and holders.is_recurring
)

select
    article_id,
    twin_id,
    bool_or(kind = 'address_key' and not is_recurring) as has_own_address,
    bool_or(kind in ('start_key', 'end_key')) as has_own_excerpt,
    article_id in (select series.article_id from series) as is_series
from pairs
where article_id != twin_id
group by article_id, twin_id
