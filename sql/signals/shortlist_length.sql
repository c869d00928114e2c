-- One row: how many candidates a list gets for its top ten, unless `settings.shortlist_size` is set. For lists that
-- stand a day or more, it is a quarter of the stories opened on an average training day, and from 40 to 100. Fresher
-- lists get 40, as an hour's reads fall on fewer stories.
-- stories: The number of candidates.
-- @fitted
with days as (
    select count(distinct r.article_id) as stories
    from stored_first_reads as r
    inner join settings as s on r.due_at < s.test_from
    anti join stored_bots as b on r.user_id = b.user_id
    group by r.read_at::date
),

steps as (
    select task, max(step_us) as longest from stored_schedule
    group by all
),

usual as (
    select least(greatest(avg(stories) / 4, 40), 100) as stories from days
)

select
    case
        when s.shortlist_size is not null then s.shortlist_size
        when to_microseconds(steps.longest) < interval 1 day then 40
        else usual.stories
    end::integer as stories
from settings as s
cross join usual
left join steps on s.task = steps.task
