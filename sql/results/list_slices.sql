-- One row puts a test list and its reader in a slice: by their reads before the cut, by the age of what they chose at
-- the list's time, or by a column.
-- @cache
with tested as (
    select distinct group_id, user_id, history_id from test_choices
),

earlier_reads as (
    select r.user_id, count(*) as reads
    from first_reads as r
    inner join settings as s on r.due_at < s.test_from
    group by all
),

supplied as (
    select history_id, count(*) as reads from histories
    group by all
),

activity as (
    select tested.group_id, tested.user_id, greatest(earlier_reads.reads, supplied.reads, 0) as reads
    from tested
    left join earlier_reads on tested.user_id = earlier_reads.user_id
    left join supplied on tested.history_id = supplied.history_id
),

ages as (
    select c.group_id, c.user_id, median(epoch(c.occurred_at - a.available_at)) / 3600 as hours
    from test_choices as c
    inner join stored_story_basics as a on c.article_id = a.article_id
    inner join settings as s on s.is_temporal
    inner join task_rules as r on s.task = r.task and r.is_ranking
    where a.available_at is not null
    group by all
)

select
    group_id,
    user_id,
    case
        when reads = 0 then 'reader: new'
        when reads < 10 then 'reader: 1-9 reads'
        when reads < 100 then 'reader: 10-99 reads'
        else 'reader: 100+ reads'
    end as slice
from activity
union all
select
    group_id,
    user_id,
    case
        when hours < 6 then 'story: under 6 hours old'
        when hours < 24 then 'story: 6-24 hours old'
        when hours < 168 then 'story: 1-7 days old'
        else 'story: over 7 days old'
    end
from ages
union all
select c.group_id, c.user_id, c.slice
from column_slices as c
semi join tested on c.group_id = tested.group_id
