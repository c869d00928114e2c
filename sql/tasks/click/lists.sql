-- One row is an impression that says which of its stories were clicked.
with clicks as (
    select fact_id, due_at from logged_facts
    where kind = 'click'
),

waits as (
    select i.group_id, max(clicks.due_at) as due_at
    from clicks
    inner join impressions as i on clicks.fact_id = i.shown_id
    group by all
)

select
    l.group_id,
    l.known_as as user_id,
    l.page_article_id,
    l.occurred_at,
    greatest(f.due_at, waits.due_at) as due_at,
    l.history_id,
    l.list_size as size
from click_lists as l
inner join logged_facts as f on l.group_id = f.fact_id and f.kind = 'settled'
left join waits on l.group_id = waits.group_id
anti join stored_bots as b on l.user_id = b.user_id
