-- One row is a story of `examples` and another that is the same story, or a near copy of it. If both are in
-- `examples`, the pair has a row each way. Newsrooms reuse titles, abstracts and whole templates, so a match of one
-- of these counts only where nothing else tells the stories apart.
-- twin_id: The other story: any that the file knows.
-- @cache
with pairs as (
    select * from twin_candidates
),

stories as (
    select
        w.article_id,
        w.title,
        w.headline,
        b.available_at,
        strlen(w.excerpt) as length,
        string_split(w.title, ' ') as title_words,
        string_split(w.excerpt, ' ') as words,
        list_transform(range(len(words)), lambda i: hash(words[i + 1], words[i + 2])) as phrases,  -- noqa: RF02
        regexp_extract_all(coalesce(w.title, ''), '\d+') as title_numbers,
        regexp_extract_all(coalesce(w.excerpt, ''), '\d+') as numbers
    from stored_story_wording as w
    inner join stored_story_basics as b on w.article_id = b.article_id
    where w.article_id in (select unnest([pairs.article_id, pairs.twin_id]) from pairs)
),

-- Not those of `article_vectors`, which are too coarse.
vectors as (
    select article_id, vector from embedded_stories
    where article_id in (
        select unnest([pairs.article_id, pairs.twin_id]) from pairs
        where pairs.has_own_excerpt
    )
),

compared as (
    select
        pairs.*,
        a.title in (b.title, b.headline) or a.headline = b.title as has_same_title,
        least(strlen(a.title), strlen(b.title)) < 25 as has_short_title,
        len(list_intersect(a.title_words, b.title_words))
        / least(len(a.title_words), len(b.title_words)) as title_overlap,
        -- The share of the shorter excerpt's phrases, of two words each, that the other has. Null if either has none.
        case
            when a.length + b.length > 0
                then len(list_intersect(a.phrases, b.phrases)) / least(list_unique(a.phrases), list_unique(b.phrases))
        end as overlap,
        least(coalesce(a.length, 0), coalesce(b.length, 0)) as length,
        -- One excerpt may be a part of the other.
        a.title_numbers = b.title_numbers
        and (list_has_all(a.numbers, b.numbers) or list_has_all(b.numbers, a.numbers)) as has_same_numbers,
        abs(epoch(a.available_at - b.available_at)) / 3600 as hours_apart,
        list_inner_product(u.vector, v.vector) as cosine
    from pairs
    inner join stories as a on pairs.article_id = a.article_id
    inner join stories as b on pairs.twin_id = b.article_id
    left join vectors as u on pairs.article_id = u.article_id
    left join vectors as v on pairs.twin_id = v.article_id
),

judged as (
    select
        *,
        -- The title of a series, or a short one that may become so, must be of the same half hour. If a time is not
        -- known, the excerpts must bear it out.
        has_same_title and coalesce(overlap >= 0.7, true)
        and (not (is_series or has_short_title) or coalesce(hours_apart < 0.5, overlap is not null)) as is_by_title,
        -- An abstract alone gives an excerpt of at most 300 characters.
        has_own_excerpt and overlap >= 0.85 and length >= 450 as is_by_body,
        -- The title, or else the meaning, must agree too. Vectors alone take any two stories of a template for twins.
        has_own_excerpt and length >= 60 and coalesce(hours_apart < 12, true)
        and ((overlap >= 0.95 and title_overlap > 0.5) or (overlap >= 0.85 and cosine >= 0.9)) as is_by_abstract
    from compared
)

select article_id, twin_id
from judged
where has_own_address or (has_same_numbers and (is_by_title or is_by_body or is_by_abstract))
