-- The anonymous rows whose reader changes. A row belongs to the latest login on its cookie before it, else to the
-- first after it, else to the cookie itself.
with anonymous as (
    select
        row_id, user_id, cookie_id, linked_at,
        coalesce(row_at, timestamp '1970-01-01' + to_minutes(10 * row_id)) as clock_at
    from load_rows
    where is_anonymous and cookie_id in (select load_cookies.cookie_id from load_cookies)
),

known as (
    select cookie_id, logged_in_at, max(user_id) as user_id from logins
    where cookie_id in (select load_cookies.cookie_id from load_cookies)
    group by all
),

firsts as (
    select cookie_id, min(logged_in_at) as logged_in_at, arg_min(user_id, logged_in_at) as user_id from known
    group by all
),

decided as (
    select
        a.row_id,
        coalesce(known.user_id, firsts.user_id, a.cookie_id) as user_id,
        case when known.user_id is null then firsts.logged_in_at end as linked_at,
        a.user_id as old_user_id,
        a.linked_at as old_linked_at
    from anonymous as a
    asof left join known on a.cookie_id = known.cookie_id and a.clock_at >= known.logged_in_at
    left join firsts on a.cookie_id = firsts.cookie_id
)

select row_id, user_id, linked_at from decided
where user_id != old_user_id or linked_at is distinct from old_linked_at
