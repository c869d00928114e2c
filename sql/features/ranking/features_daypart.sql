-- The reader's micro-profile for this time of day: the stories of their long history that they read within three
-- hours of the list's clock time, on any day. So it needs no time zone.
-- section_share: The share of those in the story's section, smoothed towards the whole history with the weight of ten.
-- section_shift: That, less the section's share of the whole history.
-- @cache
-- @on_request
with profiles as (
    select distinct profile_id, user_id, history_id from list_profiles
),

dated_reads as (
    select r.profile_id, stories.section, hour(coalesce(h.read_at, logged.read_at)) as read_hour
    from profile_reads as r
    inner join profiles as p on r.profile_id = p.profile_id
    inner join stored_story_basics as stories on r.article_id = stories.article_id
    left join supplied_reads as h on p.history_id = h.history_id and r.article_id = h.article_id
    left join batch_reads as logged
        on p.history_id is null and p.user_id = logged.user_id and r.article_id = logged.article_id
),

placed as (
    select e.example_id, p.profile_id, stories.section, hour(e.occurred_at) as list_hour
    from examples as e
    inner join list_profiles as p on e.group_id = p.group_id
    left join stored_story_basics as stories on e.article_id = stories.article_id
    where (select s.is_temporal from settings as s)
),

moments as (
    select distinct profile_id, list_hour from placed
),

counts as (
    select
        m.profile_id,
        m.list_hour,
        r.section,
        count(*) as reads,
        count(*) filter (abs(r.read_hour - m.list_hour) not between 4 and 20) as near_reads
    from moments as m
    inner join dated_reads as r on m.profile_id = r.profile_id
    group by all
),

shares as (
    select
        *,
        reads / sum(reads) over whole as usual_share,
        (near_reads + 10 * usual_share) / (sum(near_reads) over whole + 10) as share
    from counts
    window whole as (partition by profile_id, list_hour)
)

select
    e.example_id,
    coalesce(s.share, 0)::float as section_share,
    round(coalesce(s.share - s.usual_share, 0), 6)::float as section_shift
from placed as e
left join shares as s on e.profile_id = s.profile_id and e.list_hour = s.list_hour and e.section = s.section
