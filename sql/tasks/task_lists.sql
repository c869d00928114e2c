-- One row is a list of the current task: a group of examples that is scored together.
-- Bots have none, so they are in no training list and no metric.
-- A run replaces this view with one batch of lists at a time. `lists` adds each one's side of the cut.
-- user_id: The reader as they were known at the time: by their cookie, until they log in on it. Null for a page's list.
-- due_at: When a running site would know the whole outcome; null for a list that has none.
-- size: How many examples it has; null if that is the length of the shortlist.
-- @stored by reader
select
    group_id,
    user_id,
    page_article_id,
    occurred_at,
    due_at,
    history_id::bigint as history_id,
    size::integer as size
from task_current_lists
