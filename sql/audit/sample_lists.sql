-- The lists whose features are compared. A shortlist has many candidates, so only $2 lists at each of $1 times
-- in training, and in testing, are taken. The busiest times are those at which most can go wrong.
with times as (
    select occurred_at from lists
    group by occurred_at
    qualify row_number() over (partition by bool_or(split = 'test') order by count(*) desc, occurred_at asc) <= $1
)

select l.* from stored_task_lists as l
where l.size is not null or l.occurred_at in (select times.occurred_at from times)
qualify
    l.size is not null
    or row_number() over (partition by l.occurred_at order by hash(l.user_id, l.page_article_id)) <= $2
