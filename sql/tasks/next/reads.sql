-- One row is a move: a reader's first read, from a second to 30 minutes after their last, whose story is the page. It
-- belongs to the page's list of the time when the page was opened. Bots are left out, and so is a story in one of the
-- reader's undated histories, which was opened before.
-- page_article_id: Null if the page was not yet known when the list was made. That is the list for no particular story.
-- until_at: When the next list was made.
-- due_at: When a running site would know of the read.
-- is_reachable: Whether the story was known, and not withdrawn, when the list was made. No list could hold the others.
-- @cache
with moves as (
    select
        coalesce(r.known_as, r.user_id) as user_id,
        r.article_id,
        r.due_at,
        lag(r.article_id) over in_order as page_id,
        lag(r.read_at) over in_order as opened_at
    from stored_first_reads as r
    anti join stored_undated_reads using (user_id, article_id)
    anti join stored_bots using (user_id)
    window in_order as (partition by r.user_id order by r.read_at, r.article_id)
    qualify epoch(r.read_at - opened_at) between 1 and 1800
),

dated as (
    select
        m.user_id,
        m.article_id,
        m.due_at,
        m.opened_at - to_microseconds((epoch_us(m.opened_at) - epoch_us(s.from_at)) % s.step_us) as made_at,
        made_at + to_microseconds(s.step_us) as until_at,
        case when page.available_at < made_at then m.page_id end as page_article_id
    from moves as m
    inner join stored_schedule as s on s.task = 'next' and m.opened_at >= s.from_at and m.opened_at < s.until_at
    inner join stored_story_basics as page on m.page_id = page.article_id
)

select
    (hash(dated.made_at, dated.until_at, dated.page_article_id) >> 1)::bigint as group_id,
    dated.*,
    a.available_at < dated.made_at and coalesce(a.withdrawn_at > dated.made_at, true) as is_reachable
from dated
inner join stored_story_basics as a on dated.article_id = a.article_id
