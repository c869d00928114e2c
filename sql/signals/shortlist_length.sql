-- One row: how many candidates a reader gets for a top ten. Unless `settings.shortlist_size` is set, it is a
-- quarter of the stories opened on an average training day, and from 40 to 100.
-- stories: The number of candidates.
-- @fitted
with days as (
    select count(distinct r.article_id) as stories
    from stored_first_reads as r
    inner join settings as s on r.due_at < s.test_from
    anti join stored_bots as b on r.user_id = b.user_id
    group by r.read_at::date
),

usual as (
    select least(greatest(avg(stories) / 4, 40), 100) as stories from days
)

select coalesce(s.shortlist_size, usual.stories)::integer as stories
from settings as s
cross join usual
