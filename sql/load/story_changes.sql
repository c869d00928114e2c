-- What source $1 does to the stories that were listed before it: new, replaced, unchanged, removed.
with compared as (
    select
        arg_max(hash(title, abstract, body, source, section, url, classes, published_at, withdrawn_at, extra), row_id)
        filter (source_id = $1) as latest,
        any_value(hash(title, abstract, body, source, section, url, classes, published_at, withdrawn_at, extra))
        filter (source_id < $1 and is_current) as earlier
    from raw_articles
    where source_id = $1 or is_current
    group by article_id
    having latest is not null
)

select
    count(*) filter (earlier is null) as n_new,
    count(*) filter (earlier != latest) as n_replaced,
    count(*) filter (earlier = latest) as n_unchanged,
    0 as n_removed
from compared
