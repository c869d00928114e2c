-- The views from GA4 or Snowplow, of the touched readers from $1 to $2, whose engaged time changes.
-- GA4 sends the time with each later event on the page. Snowplow sends a ping for each stretch of it, and a stretch
-- is as long as the usual wait between that view's pings.
with near as (
    select
        row_id, row_at, logged_seconds, read_seconds,
        is_read and not is_strong as is_view,
        event_type = 'page_ping' as is_ping,
        hash(user_id, article_id) as story
    from load_rows
    where
        user_id in (select load_readers.user_id from load_readers)
        and row_at between $1::timestamp - interval 1 day and $2::timestamp + interval 2 day
        and article_id is not null and not is_repeat
        and source_id in (
            select s.source_id from sources as s
            where s.layout in ('ga4', 'snowplow') and json_exists(s.mapping, '$.fields.event_type')
        )
),

placed as (
    select
        *,
        last_value(case when is_view then row_id end ignore nulls) over so_far as view_id,
        max(row_at) filter (is_view) over so_far as viewed_at,
        case when is_ping then epoch(row_at - lag(row_at) over so_far) end as wait
    from near
    where is_view or is_ping or logged_seconds is not null
    window so_far as (partition by story order by row_at, not is_view, row_id rows unbounded preceding)
),

totals as (
    select
        view_id as row_id,
        coalesce(sum(logged_seconds), count(wait) * quantile_disc(wait, 0.5)) as seconds,
        any_value(read_seconds) filter (is_view) as old
    from placed
    where viewed_at <= $2::timestamp + interval 1 day and row_at < viewed_at + interval 1 day
    group by view_id
)

select row_id, seconds as read_seconds from totals
where seconds is distinct from old
