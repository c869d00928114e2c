-- What the state needs to know of each raw row that counts. It is run on the rows that a load wrote to, as they were
-- before it and as they are after it.
-- occurred_at: The row's earliest time. A row of a log with no time counts from the start.
-- own_hash: The same whether or not a later login has given the row to a reader.
with logged as (  -- noqa: disable=AL05,AM07
    select
        'raw_ratings' as name, row_id, user_id, cookie_id, linked_at, article_id, rated_at as occurred_at,
        hash(t) as row_hash, hash(struct_update(t, user_id := null, linked_at := null)) as unowned_hash
    from raw_ratings as t
    where is_current or is_crawler
    union all by name
    select
        'raw_events' as name, row_id, user_id, cookie_id, linked_at, article_id, occurred_at, is_strong,
        hash(t) as row_hash, hash(struct_update(t, user_id := null, linked_at := null)) as unowned_hash
    from raw_events as t
    where is_current or is_crawler
    union all by name
    select
        'raw_impressions' as name, row_id, user_id, cookie_id, linked_at, article_id,
        case when clicked_at < shown_at then clicked_at else shown_at end as occurred_at,
        hash(t) as row_hash, hash(struct_update(t, user_id := null, linked_at := null)) as unowned_hash
    from raw_impressions as t
    where is_current or is_crawler
    union all by name
    select
        'raw_histories' as name, row_id, user_id, article_id, read_at as occurred_at, is_strong,
        hash(t) as row_hash, row_hash as unowned_hash
    from raw_histories as t
    where is_current
)

select
    * exclude (unowned_hash) replace (
        coalesce(occurred_at, timestamp '0001-01-01') as occurred_at,
        case when linked_at is not null then cookie_id end as cookie_id
    ),
    hash(unowned_hash, case when linked_at is null then user_id else cookie_id end) as own_hash
from logged
union all by name
select 'raw_articles' as name, row_id, article_id, hash(t) as row_hash from raw_articles as t
union all by name
select 'raw_readers' as name, row_id, user_id, hash(t) as row_hash from raw_readers as t
