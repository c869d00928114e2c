-- One row says how varied the stories were that people read, were shown, or were sent on a day. Bots are left out.
-- Both measures are chances about a pair of stories, so more traffic alone moves neither. Average them; never sum them.
-- kind: read (first reads), shown (in the site's lists) or sent (by `recommend --send`).
-- readers: How many people that is.
-- stories: How many different stories.
-- concentration: The chance that two stories, drawn from two different people, are the same. Higher is narrower.
-- reader_variety: The chance that two of one person's stories are from different sections, averaged over people.
-- logs: The kinds of log that cover the day. Figures compare only between days with the same logs.
-- log_change: Which kind of log starts or ends on the day, if any. Figures may jump for that reason alone.
-- @cache
with met as (
    select 'read' as kind, day, user_id, article_id from audience_reads
    union all
    select distinct 'shown', day, user_id, article_id from audience_showings
    union all
    select distinct 'sent', (s.sent_at + to_minutes(o.offset_minutes))::date, s.user_id, s.article_id
    from sends as s
    anti join bots on s.user_id = bots.user_id
    asof join utc_offsets as o on s.sent_at >= o.starts_at
),

by_story as (
    select kind, day, count(*) as n from met
    group by kind, day, article_id
),

by_section as (
    select m.kind, m.day, m.user_id, count(*) as n, count(a.section) as placed
    from met as m
    inner join articles as a on m.article_id = a.article_id
    group by m.kind, m.day, m.user_id, a.section
),

by_reader as (
    select
        kind,
        day,
        sum(n) as n,
        1 - sum(placed * (placed - 1)) / nullif(sum(placed) * (sum(placed) - 1), 0) as variety
    from by_section
    group by kind, day, user_id
),

story_pairs as (
    select kind, day, count(*) as stories, sum(n * (n - 1)) as same from by_story
    group by kind, day
),

reader_pairs as (
    select kind, day, count(*) as readers, sum(n) ^ 2 - sum(n * n) as pairs, avg(variety) as variety from by_reader
    group by kind, day
)

select
    r.day,
    r.kind,
    r.readers,
    s.stories,
    s.same / nullif(r.pairs, 0) as concentration,
    r.variety as reader_variety,
    l.logs,
    l.log_change
from reader_pairs as r
inner join story_pairs as s on r.kind = s.kind and r.day = s.day
left join log_days as l on r.day = l.day
where l.day is not null or r.kind = 'sent'
