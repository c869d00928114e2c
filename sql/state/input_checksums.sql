-- One row sums up a table that the stored state is made from, so that any change to it can be noticed.
-- The row named `hash` tells whether this DuckDB hashes as the one that made the state did.
-- n: Its rows; of a log, those that count.
with hashed as (  -- noqa: disable=AL05
    select 'raw_ratings' as name, hash(t) as row_hash from raw_ratings as t
    where t.is_current or t.is_crawler
    union all
    select 'raw_events', hash(t) from raw_events as t
    where t.is_current or t.is_crawler
    union all
    select 'raw_impressions', hash(t) from raw_impressions as t
    where t.is_current or t.is_crawler
    union all
    select 'raw_histories', hash(t) from raw_histories as t
    where t.is_current
    union all
    select 'raw_articles', hash(t) from raw_articles as t
    union all
    select 'raw_readers', hash(t) from raw_readers as t
    union all
    select 'class_aliases', hash(t) from class_aliases as t
    union all
    select 'stop_words', hash(t) from stop_words as t
    union all
    select 'article_languages', hash(t) from article_languages as t
    union all
    select 'word_stems', hash(t) from word_stems as t
    union all
    select 'settings', hash(t) from settings as t
    union all
    select
        'hash',
        hash(row('a longish text', 1, 1::bigint, 1.5::double, true, timestamp '2000-01-01', ['a'], map(['a'], ['b'])))
)

select name, count(*) as n, sum(row_hash) as checksum
from hashed
group by name
