-- One row is an occurrence of a word in a story: a run of letters, digits and combining marks, in lower case.
-- Scripts written without spaces (Chinese, Japanese, Thai, Lao, Khmer, Burmese) also give each pair of neighbouring
-- characters, so that stories can share a word.
with texts as (
    -- DISTINCT removes nothing. It shares the rows out to the threads, where a short table would go to one.
    select distinct article_id, field, text from article_texts
    where is_used
),

folded as (
    -- U+00AD is the soft hyphen, which headlines carry inside long words.
    select article_id, field, lower(nfc_normalize(replace(text, chr(173), ''))) as text
    from texts
),

spaced as (
    select
        article_id,
        field,
        -- \x01 marks a run of an unspaced script, and parts it from its neighbours.
        regexp_replace(
            text, '[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+', ' ' || chr(1) || '\0 ', 'g'
        ) as text
    from folded
),

runs as (
    select
        article_id,
        field,
        unnest(regexp_extract_all(text, '\x01?[\pL\pN][\pL\pM\pN\x{200C}\x{200D}]*')) as run
    from spaced
)

select
    article_id,
    field,
    unnest(case
        when not starts_with(run, chr(1)) then [run]
        when length(run) <= 3 then [run[2:]]
        else list_prepend(run[2:], list_transform(range(2, length(run)), lambda i: run[i:i + 1]))
    end) as word
from runs
