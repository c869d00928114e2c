-- One row is a story and a language whose stop words it uses. `load` detects languages from these.
-- clues: How many different stop words of the language are in the story, leaving out its feed's name.
select
    t.article_id,
    s.language,
    count(distinct t.word) as clues
from article_tokens as t
inner join stop_words as s on t.word = s.word
where t.field != 'source'
group by all
