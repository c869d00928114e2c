-- Rows of stories, in the form that repeated_versions.sql compares.
select
    row_id,
    source_id,
    case when has_own_id then article_id else page end as name,
    coalesce(article_id, page) as id,
    case when not is_listed then page end as logged_page,
    is_listed,
    is_current,
    updated_at,
    given,
    map_concat(
        map(
            [
                'title', 'abstract', 'body', 'section', 'subsection', 'source', 'url',
                'tags', 'published_at', 'withdrawn_at'
            ],
            [
                title, abstract, md5(body), section, subsection, source, url,
                tags::varchar, published_at::varchar, withdrawn_at::varchar
            ]
        ),
        map(list_transform(map_keys(extra), lambda key: 'extra.' || key), map_values(extra))
    ) as said
from load_rows
