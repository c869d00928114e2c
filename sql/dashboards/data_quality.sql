-- One row is a check on the loaded data. Checks with nothing to look at are left out.
-- position: The order in which to show the checks.
-- subject: What is counted: rows, stories, readers, ratings, events or lists.
-- finding: What is wrong with, or odd about, the `n` of them.
-- n: How many the finding is true of.
-- total: How many were checked.
-- share: n / total.
-- effect: What newsrec does about them.
with loaded as (
    select is_repeat, is_stray, page is not null and article_id is null as is_elsewhere from raw_ratings
    union all
    select is_repeat, is_stray, is_read and page is not null and article_id is null from raw_events
    union all
    select is_repeat, is_stray, page is not null and article_id is null from raw_impressions
),

appearances as (
    select user_id, hash(article_id) as opened from logged_facts
    where kind not in ('shown', 'settled')
    union all
    select user_id, null from click_lists
),

readers as (
    select user_id, coalesce(min(opened) = max(opened), true) as is_slight
    from appearances
    group by all
),

shown_lists as (
    select group_id, bool_or(is_clicked) as has_click, min(shown_at) as shown_at from impressions
    group by all
),

checks (position, subject, finding, n, total, effect) as (
    select 1, 'rows', 'could not be read', sum(rows_rejected), sum(rows_read), 'Kept in rejected_rows.' from sources
    union all
    select 2, 'rows', 'are no reads, or nobody''s', sum(rows_left_out), sum(rows_read), 'See sources.' from sources
    union all
    select 3, 'rows', 'are repeated or replaced', count_if(is_repeat), count(*), 'Counted once.' from loaded
    union all
    select 4, 'stories', 'have no title', count_if(title is null), count(*), 'Shown by their id.' from articles
    union all
    select 5, 'stories', 'have no publication time', count_if(published_at is null), count(*), 'Dated by the logs.'
    from articles
    union all
    select 6, 'stories', 'are in no log', count_if(l.article_id is null), count(*), 'They have no popularity.'
    from articles as a
    left join first_logs as l on a.article_id = l.article_id
    union all
    select 7, 'readers', 'opened one story or none', count_if(is_slight), count(*), 'Little is known of their taste.'
    from readers
    union all
    select 8, 'readers', 'look like bots', count(bots.user_id), count(*), 'Kept out of popularity.'
    from readers
    left join bots on readers.user_id = bots.user_id
    union all
    select 9, 'ratings', 'have no answer', count_if(rating is null), count(*), 'Counted as reads.' from raw_ratings
    where is_current
    union all
    select 10, 'ratings', 'repeat a reader and story', count_if(not is_first), count(*), 'Only the first is predicted.'
    from ratings
    union all
    select 11, 'ratings', 'have no time', count_if(rated_at is null), count(*), 'File order stands in.' from ratings
    union all
    select 12, 'events', 'have no time', count_if(occurred_at is null), count(*), 'File order stands in.' from events
    union all
    select 13, 'lists', 'have no time', count_if(shown_at is null), count(*), 'File order stands in.' from shown_lists
    union all
    select 14, 'lists', 'are unlabelled', count_if(has_click is null), count(*), 'Not trained or tested on.'
    from shown_lists
    union all
    select 15, 'lists', 'have no click', count_if(not has_click), count(has_click), 'Left out of AUC.' from shown_lists
    union all
    select 16, 'rows', 'are of pages that are no story', count_if(is_elsewhere), count(*), 'Left out.' from loaded
    union all
    select 17, 'rows', 'are dated well after the rest', count_if(is_stray), count(*), 'Left out.' from loaded
)

select
    position,
    subject,
    finding,
    n::bigint as n,
    total::bigint as total,
    n / total as share,
    effect
from checks
where total > 0
