-- The lists that stay when the copy is cut back to what the list $1 may know. Later ones go. Of the others that it
-- cannot know, such as those at the same moment, two in three stay as examples, with their labels changed.
with judged as (
    select
        l.group_id,
        rules.log,
        case rules.log
            when 'ratings' then l.occurred_at >= h.outcomes_until
            when 'impressions' then l.occurred_at >= h.shown_until
            else l.due_at >= h.outcomes_until
        end as is_changed,
        row_number() over (
            partition by is_changed
            order by l.group_id != $1, l.occurred_at desc, l.user_id != target.user_id, l.group_id asc
        ) as nearness
    from real_lists as l
    inner join audit_horizons as h on l.user_id is not distinct from h.user_id
    inner join real_lists as target on target.group_id = $1
    cross join settings as s
    inner join task_rules as rules on s.task = rules.task
    where l.occurred_at <= target.occurred_at or l.occurred_at < h.outcomes_until
)

select group_id, log, is_changed from judged
where not is_changed or nearness % 3 != 0
