-- The lists whose features are compared. A topn list has many candidates, so only $2 readers on each of $1 days
-- of training, and of testing, are taken. The busiest days are those in which most can go wrong.
with days as (
    select occurred_at from lists
    group by occurred_at
    qualify row_number() over (partition by bool_or(split = 'test') order by count(*) desc, occurred_at asc) <= $1
)

select lists.* from lists
where (select s.task from settings as s) != 'topn' or lists.occurred_at in (select days.occurred_at from days)
qualify
    (select s.task from settings as s) != 'topn'
    or row_number() over (partition by lists.occurred_at order by hash(lists.user_id)) <= $2
