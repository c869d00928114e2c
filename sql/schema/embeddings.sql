-- What comes from outside about a story's meaning: vectors and entities, of a pretrained model or the publisher's own.

create table if not exists pretrained_models (
    purpose varchar not null,
    model varchar not null,
    is_in_use boolean not null,
    probe varchar not null
);
comment on table pretrained_models is 'One row is a model that `newsrec embed` has run. Loads run those in use on new texts.';
comment on column pretrained_models.purpose is 'vectors or entities.';
comment on column pretrained_models.model is 'Its name on the Hugging Face Hub, or its folder.';
comment on column pretrained_models.is_in_use is 'False until it has once been through all the stories.';
comment on column pretrained_models.probe is 'Its answer for a fixed text, as JSON, to notice another model under its name.';

create table if not exists embeddings (model varchar not null, content_key varchar not null, vector float[] not null);
comment on table embeddings is 'One row is a vector as a model or the publisher gave it, for any version of a story.';
comment on column embeddings.model is 'As in `pretrained_models`; or, for a loaded column, `publisher:` and its dimension.';
comment on column embeddings.content_key is 'A `text_key` or `vector_key` of `story_contents`.';
comment on column embeddings.vector is 'As it was given.';

create table if not exists tagged_texts (model varchar not null, content_key varchar not null, entities varchar[] not null);
comment on table tagged_texts is 'One row is the text of a version of a story that a pretrained tagger has read.';
comment on column tagged_texts.model is 'As in `pretrained_models`.';
comment on column tagged_texts.content_key is 'A `text_key` of `story_contents`.';
comment on column tagged_texts.entities is 'The names of people, places and organisations that it found.';

create table if not exists embedding_basis (
    model varchar not null,
    content_keys varchar[] not null,
    fitted_until timestamp,
    centre float[] not null,
    directions float[][] not null
);
comment on table embedding_basis is 'At most one row: how `embedded_stories` is made from `embeddings`.';
comment on column embedding_basis.model is 'Whose vectors are in use, as in `embeddings`.';
comment on column embedding_basis.content_keys is 'The stories that it was fitted on. With none, vectors are only scaled.';
comment on column embedding_basis.fitted_until is 'When the latest of them came out. A test with an earlier cut fits its own.';
comment on column embedding_basis.centre is 'Their mean vector.';
comment on column embedding_basis.directions is 'Their main directions, the greatest first.';

create table if not exists embedded_stories (
    article_id varchar not null,
    content_key varchar not null,
    vector float[] not null
);
comment on table embedded_stories is 'One row is a story with a publisher''s or pretrained vector. Read `story_vectors`.';
comment on column embedded_stories.content_key is 'As in `embeddings`.';
comment on column embedded_stories.vector is 'Centred, cut to its main directions, and scaled to length 1.';
