-- One row is a version of a story, with what its vector and entities are made from.
-- is_current: Whether this is the newest version.
-- text: What a pretrained model reads: the title, and the abstract or else the start of the body.
-- text_key: Names the text, so that versions and stories with the same text are read once.
-- vector_key: Names the publisher's vector in `embeddings`.
-- entities: The publisher's column of that name.
with texts as (
    select
        article_id,
        is_current,
        nullif(left(concat_ws(chr(10), title, coalesce(abstract, body)), 1000), '') as text,
        extra['vector_key'] as vector_key,
        extra['entities'] as entities
    from raw_articles
    where article_id is not null
)

select article_id, is_current, text, md5(text) as text_key, vector_key, entities
from texts
