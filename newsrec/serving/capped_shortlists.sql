-- Stands in for `topn_shortlists` when a list may hold only $1 stories of a section. Every section first offers
-- three times that many which the reader has not opened, so that the list can be filled whenever the stories allow.
with queue as (
    select p.place, p.article_id, a.section, row_number() over (partition by a.section order by p.place) as nth
    from topn_pool as p
    inner join articles as a on p.article_id = a.article_id
),

sections as (
    select
        q.section,
        count(*) as stories,
        case when q.section is null then wanted.stories else 3 * $1 end as first_offer,
        greatest(first_offer, wanted.stories // count(*) over ()) as offer
    from queue as q
    cross join shortlist_length as wanted
    group by q.section, wanted.stories
),

passed as (
    select b.group_id, q.section, count(*) as stories
    from topn_barred as b
    inner join queue as q on b.article_id = q.article_id
    group by all
),

places as (
    select
        lists.*,
        s.section,
        s.first_offer,
        unnest(generate_series(1, least(s.stories, s.offer + coalesce(p.stories, 0)))) as nth
    from lists
    cross join sections as s
    left join passed as p on lists.group_id = p.group_id and s.section is not distinct from p.section
),

unread as (
    select
        p.*,
        q.place,
        q.article_id,
        row_number() over (partition by p.group_id, p.section order by p.nth) > p.first_offer as is_spare
    from places as p
    inner join queue as q on p.section is not distinct from q.section and p.nth = q.nth
    anti join topn_barred as b on p.group_id = b.group_id and q.article_id = b.article_id
)

select u.group_id, u.user_id, u.article_id, u.occurred_at, u.split, u.fold
from unread as u
cross join shortlist_length as wanted
qualify row_number() over (partition by u.group_id order by u.is_spare, u.place) <= wanted.stories
