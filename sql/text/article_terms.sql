-- One row is a term of a story: the stem of a word that is not a stop word in the story's language.
-- @stored by story
with stopped as (
    select lower(trim(language)) as language, lower(nfc_normalize(trim(word))) as word from stop_words
),

words as (
    select t.article_id, t.word, l.language
    from article_tokens as t
    left join article_languages as l on t.article_id = l.article_id
)

select
    words.article_id,
    coalesce(word_stems.stem, words.word) as term,
    count(*)::integer as tf
from words
anti join stopped on words.language = stopped.language and words.word = stopped.word
left join word_stems on words.language = word_stems.language and words.word = word_stems.word
group by all
