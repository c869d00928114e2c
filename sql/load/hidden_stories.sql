-- The stories that start or stop being hidden. A column such as `is_draft` hides one, and so does a status such as
-- `deleted`. Where a status column calls any story published, only the statuses listed here leave a story out there.
with entries as (
    select row_id, unnest(map_entries(extra), recursive := true) from raw_articles
    where is_current
),

marks as (
    select row_id, regexp_replace(lower(key), '^is[\W_]*|[\W_]', '', 'g') as name, lower(value) as value from entries
),

known as (
    select
        *,
        value in ('1', '1.0', 'true', 't', 'yes', 'y', 'x', 'ja') as is_yes,
        value in ('0', '0.0', 'false', 'f', 'no', 'n', 'nein') as is_no,
        regexp_full_match(
            name, '(post|story|article|content|publish(ing)?|publication|moderation|workflow)?(status|state)|visibility'
        ) as is_status,
        regexp_full_match(
            value,
            '(re)?publish(ed)?|live|public|active|online|visible|usable|final|updated|corrected|edited|featured|'
            || 'archived?|scheduled|future|sent|members?|paid|premium|subscribers?|free|tiers|open|approved'
        ) as is_out
    from marks
),

hidden as (
    select distinct row_id from known
    qualify
        (is_yes and regexp_full_match(name, 'hidden|draft|deleted|withdrawn|retracted|unpublished|removed|private'))
        or (is_no and name in ('published', 'visible', 'public', 'online'))
        or (
            is_status and regexp_full_match(
                value,
                'hidden|(auto-)?draft|deleted|trash(ed)?|withdrawn|retracted|unpublished|removed|private|pending|'
                || 'killed|cancell?ed|withheld|offline|inactive|unlisted'
            )
        )
        or (is_status and not is_out and bool_or(value in ('publish', 'published')) over (partition by name))
)

select a.row_id, not a.is_hidden as is_hidden
from raw_articles as a
left join hidden on a.row_id = hidden.row_id
where a.is_current and a.is_hidden != (hidden.row_id is not null)
