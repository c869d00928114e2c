-- One row gives the reader a true reason for an example's story: the most telling of `possible_reasons` that its list
-- has not used up. It describes the evidence; it is not a trace of the model's arithmetic.
with choices as (
    select
        r.*,
        e.group_id,
        e.article_id,
        row_number() over (partition by r.example_id order by r.preference) as choice
    from possible_reasons as r
    inner join examples as e on r.example_id = e.example_id
),

-- A subject is offered first to the stories that have the fewest better ones.
first_round as (
    select
        *,
        row_number() over (partition by group_id, subject order by choice asc, strength desc, article_id asc) as turn
    from choices
),

settled as (
    select *, choice > min(case when turn <= allowed then choice end) over (partition by example_id) as has_better
    from first_round
),

-- Those that got a better one then give up their turn.
second_round as (
    select
        *,
        (row_number() over (partition by group_id, subject order by has_better is true, turn) - 1) // allowed as repeats
    from settled
),

chosen as (
    select example_id, arg_min(reason, repeats * 100 + choice) as reason
    from second_round
    group by all
)

-- Stories of which nothing can be said take turns at wordings that claim nothing.
select
    e.example_id,
    coalesce(chosen.reason, list_extract(
        case
            when e.user_id is null then ['More to read', 'Also on the site', 'Something to read next']
            else ['You may have missed this', 'Something else for you to try', 'More for you to read']
        end,
        1 + (row_number() over (partition by e.group_id, chosen.reason order by e.article_id) - 1) % 3
    )) as reason
from examples as e
left join chosen on e.example_id = chosen.example_id
