-- One row is a fact that features may use, and from when. This is the one place that decides what is known.
-- A fact that the replay mode withholds is never known in the test period. In training it is released at the
-- start of the next block, so that a model learns from counters as stale as those it is tested on.
-- A login is a fact too: from its time on, each earlier read on that cookie is a `linked` fact of the reader's.
-- kind: rating, read, strong, shown, click, settled (an outcome is in), history (dated), or linked (see above).
-- user_id: The reader as they were known at the time: by their cookie, until they log in on it.
-- due_at: When a running site would know it.
-- flagged_at: From when the reader is known to be a bot; null if they never are.
-- value: The rating; for shown, click and settled, the story's share of its list; else 1.
-- @optional flagged_at
with owned as (
    select *, case when linked_at is null then user_id else cookie_id end as known_as from logged_facts
    union all
    select * replace ('linked' as kind, greatest(due_at, linked_at) as due_at), user_id from logged_facts
    where linked_at is not null and kind in ('rating', 'read', 'strong', 'click')
),

timed as (
    select
        f.*,
        s.replay = 'live' or (s.replay = 'exposure' and f.kind = 'shown') as is_prompt,
        s.block_seconds * 1000000 as block_us,
        epoch_us(s.test_from) as cut_us,
        bots.flagged_at,
        coalesce(bots.flagged_at <= greatest(f.due_at, s.test_from, s.bots_known_by), false) as is_from_bot
    from owned as f
    cross join settings as s
    left join bots on f.user_id = bots.user_id
    where f.kind != 'history' or (select r.pools_histories from task_rules as r inner join settings using (task))
)

select
    kind,
    fact_id,
    known_as as user_id,
    article_id,
    value,
    is_on_story_page,
    is_from_bot,
    occurred_at,
    due_at,
    case
        when is_prompt then due_at
        else make_timestamp(cut_us - 1 - (cut_us - 1 - epoch_us(due_at)) // block_us * block_us)
    end as known_at,
    flagged_at
from timed
where is_prompt or epoch_us(due_at) < cut_us
