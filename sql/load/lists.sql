-- The shown stories, of the touched readers from $1 to $2, whose list or standing changes.
--
-- A list is one reader's rows with one placement and impression id, none over an hour after the one before. With no
-- id, it is their rows with one placement and time. It does not matter which files hold them.
with files as (
    -- A file that tells lists and slots apart outranks one that does not. Version 1 numbered the slots itself.
    select
        source_id,
        case
            when layout != 'table' then 3
            when format_version = 1 then -1
            else len(list_intersect(json_keys(mapping, 'fields'), ['impression_id', 'placement', 'position']))
        end as detail
    from sources
),

near as (
    select
        r.row_id, r.source_id, r.row_at, r.logged_click, r.is_click_blank,
        r.group_id, r.list_size, r.shown_at, r.is_clicked, r.is_repeat, r.is_current,
        r.revised_by is not null as is_revised,
        not r.is_stray and r.article_id is not null as is_sound,
        coalesce(files.detail, 0) as detail,
        case when coalesce(files.detail, 0) >= 0 then r.position end as slot,
        hash(r.user_id, coalesce(r.article_id, r.page)) as story,
        hash(
            r.user_id, r.placement, r.impression_id,
            case when r.impression_id is null then r.row_at end, case when r.row_at is null then r.part end
        ) as name
    from load_rows as r
    left join files on r.source_id = files.source_id
    where
        r.user_id in (select load_readers.user_id from load_readers)
        and (r.row_at between $1::timestamp - interval 1 day and $2::timestamp + interval 1 day or r.row_at is null)
),

-- Most lists have one time, and most stories are in them once, so the steps below look only at the others.
long_used as (
    select name from near
    group by name
    having max(row_at) - min(row_at) > interval 1 hour
),

pauses as (
    select name, row_at, row_at - lag(row_at, 1, row_at) over (partition by name order by row_at) as pause
    from near
    where name in (select long_used.name from long_used)
    group by name, row_at
),

starts as (
    select name, row_at, hash(name, count_if(pause > interval 1 hour) over (partition by name order by row_at)) as list
    from pauses
),

listed as (
    select near.*, coalesce(starts.list, near.name) as list
    from near
    left join starts on near.name = starts.name and near.row_at = starts.row_at
),

doubled as (
    select story from listed
    group by story, list
    having count(*) > 1
    union
    select story from listed
    group by story, row_at
    having min(detail) < max(detail)
),

-- A later file's copy of a row replaces it.
copies as (
    select
        *,
        row_at is not null and detail < max(detail) over (partition by story, row_at) as is_outranked,
        row_number() over (
            partition by list, story, slot, row_at order by source_id desc, logged_click desc nulls last, row_id desc
        ) > 1 as is_replaced
    from listed
    where story in (select doubled.story from doubled) and not is_revised
),

-- A story that is logged again in its list, as when it is clicked, counts once in each slot, with the click.
judged as (
    select
        row_id,
        is_outranked or is_replaced
        or (slot is null and count(slot) over in_list > 0)
        or row_number() over (
            partition by list, story, slot
            order by (is_outranked or is_replaced) asc, logged_click desc nulls last, row_at asc
        ) > 1 as is_copy,
        logged_click
        or bool_or(logged_click) filter (slot is null and detail >= 0 and not is_replaced) over in_list as is_click
    from copies
    window in_list as (partition by list, story)
),

counted as (
    select
        listed.*,
        listed.is_revised or judged.is_copy is true as is_copy,
        listed.is_sound and not listed.is_revised and judged.is_copy is not true as counts,
        case when judged.is_click then true else listed.logged_click end as click
    from listed
    left join judged on listed.row_id = judged.row_id
),

whole as (
    select
        list,
        min(row_id) filter (counts) as first_id,
        count(*) filter (counts) as size,
        min(row_at) as first_at,
        count(click) > 0 as is_labelled
    from counted
    group by list
    -- A list further out may have rows beyond those read here.
    having (max(row_at) < $1::timestamp - interval 2 hour or first_at > $2::timestamp + interval 2 hour) is not true
),

decided as (
    select
        c.row_id,
        coalesce(whole.first_id, c.row_id) as group_id,
        whole.size::integer as list_size,
        whole.first_at as shown_at,
        case
            when c.click is not null then c.click
            when whole.is_labelled or (c.is_click_blank and load_labels.is_blank_no) then false
        end as is_clicked,
        c.is_copy as is_repeat,
        c.counts as is_current,
        (c.group_id, c.list_size, c.shown_at, c.is_clicked, c.is_repeat, c.is_current) as old
    from counted as c
    inner join whole on c.list = whole.list
    left join load_labels on c.source_id = load_labels.source_id
)

select row_id, group_id, list_size, shown_at, is_clicked, is_repeat, is_current
from decided
where (group_id, list_size, shown_at, is_clicked, is_repeat, is_current) is distinct from old
