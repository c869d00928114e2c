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

create table if not exists term_directions (term_id integer not null, direction float[32] not null);
comment on table term_directions is 'One row is a term of `vocabulary`, placed among the directions of `article_vectors`.';
comment on column term_directions.direction is 'A story''s vector is the sum of these, by its unit TF-IDF weights.';

create table if not exists text_fit as select '' as fingerprint;
comment on table text_fit is 'One row: what `term_directions` and `article_vectors` were made from.';
comment on column text_fit.fingerprint is 'A hash of the training stories'' terms and the views, then one of all terms.';
