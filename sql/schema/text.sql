-- What the text views need and SQL cannot make. `load` fills all but `stop_words`.

create table if not exists stop_words (language varchar not null, word varchar not null);
comment on table stop_words is 'One row is a word that never becomes a term. Edit it freely. The defaults are model-written.';

create table if not exists article_languages (
    article_id varchar not null,
    language varchar,
    text_hash ubigint not null
);
comment on table article_languages is 'One row is a story with text, and which of `settings.language` it is written in.';

create table if not exists word_stems (language varchar not null, word varchar not null, stem varchar not null);
comment on table word_stems is 'One row is a word of the stories and its Snowball stem.';
comment on column word_stems.stem is 'The word without its endings.';

create table if not exists article_vectors (article_id varchar not null, vector float[32] not null);
comment on table article_vectors is 'One row is a story with terms, placed among 32 directions of the training stories.';
comment on column article_vectors.vector is 'Truncated SVD of the unit TF-IDF weights, scaled to length 1.';

create table if not exists text_fit as select '' as fingerprint;
comment on table text_fit is 'One row: what `article_vectors` was fitted on.';
comment on column text_fit.fingerprint is 'A hash of the texts, training stories, stop words, settings and views.';
