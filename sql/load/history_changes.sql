-- What source $1 does to the histories that stood before it: new, replaced, unchanged, removed.
with compared as (
    select
        bit_xor(hash(position, article_id, read_at)) filter (source_id = $1) as latest,
        bit_xor(hash(position, article_id, read_at)) filter (source_id < $1 and is_current) as earlier
    from raw_histories
    group by history_id
    having latest is not null
)

select
    count(*) filter (earlier is null) as n_new,
    count(*) filter (earlier != latest) as n_replaced,
    count(*) filter (earlier = latest) as n_unchanged,
    0 as n_removed
from compared
