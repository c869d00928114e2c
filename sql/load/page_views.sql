-- How often the logs name each URL from source $1 on, most often first. The URLs have no parameter that may be private.
with named as (
    select page from raw_events
    where is_read and not is_repeat and source_id >= $1
    union all
    select page from raw_ratings
    where not is_repeat and source_id >= $1
    union all
    select page from raw_impressions
    where not is_repeat and source_id >= $1
)

select pages.safe_url as url, pages.is_story, count(*) as n
from named
inner join pages on named.page = pages.page
group by all
order by n desc, url asc
