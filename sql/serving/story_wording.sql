-- One row is a story's wording, in lower case and with single spaces in place of punctuation, for finding its twins.
-- title: The title; null if it has no words.
-- headline: The title before a last part that may name a site, as in 'Bridge reopens - The Daily'; else null.
-- excerpt: The start of the abstract, and both ends of the body; null if they have no words.
-- address_key: A number that stands for the URL, however it is spelt or tracked; null for a home page.
-- title_key: One that stands for `title`.
-- headline_key: One for `headline`.
-- copy_key: One for `title`, `excerpt` and the day of publication together.
-- start_key: One for the start of `excerpt`. An edited copy is likely to keep this or the next.
-- end_key: One for the end of `excerpt`.
-- @stored by story
with texts as (
    select
        article_id,
        published_at,
        regexp_replace(page, '(?i)^(https?://)?((www|m|amp)\.)?|(/amp)?/?$', '', 'g') as address,
        title,
        regexp_extract(title, '^(.+) [-–—|] \D{1,25}$', 1) as headline,
        concat_ws(' ', left(abstract, 300), left(body, 400), right(body[401:], 200)) as excerpt
    from raw_articles
    where is_current and article_id is not null
),

folded as (
    -- U+00AD is the soft hyphen.
    select
        * exclude (title, headline, excerpt),
        nullif(trim(regexp_replace(
            lower(nfc_normalize(replace(columns('title|headline|excerpt'), chr(173), ''))), '[^\pL\pM\pN+#]+', ' ', 'g'
        )), '') as "\0"
    from texts
)

select
    article_id,
    title,
    headline,
    excerpt,
    case when contains(address, '/') then md5_number_lower(address) end as address_key,
    md5_number_lower(title) as title_key,
    md5_number_lower(headline) as headline_key,
    md5_number_lower(title || concat('|', excerpt, '|', published_at::date)) as copy_key,
    md5_number_lower('[' || left(excerpt, 50)) as start_key,
    md5_number_lower(']' || right(excerpt, 50)) as end_key
from folded
