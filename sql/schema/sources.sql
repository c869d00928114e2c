-- What was loaded, what was not, and what later loads must remember.

create table if not exists sources (
    source_id integer not null,
    path varchar not null,
    layout varchar not null,
    kind varchar not null,
    loaded_at timestamp not null,
    is_simulated boolean not null default false,
    digest varchar,
    mapping json,
    rows_read bigint not null default 0,
    rows_loaded bigint not null default 0,
    rows_left_out bigint not null default 0,
    rows_rejected bigint not null default 0,
    records bigint not null default 0,
    first_at timestamp,
    last_at timestamp,
    notes varchar[] not null default []
);
comment on table sources is 'One row is a loaded file. A file that has changed gets another row.';
comment on column sources.path is 'Where the file was.';
comment on column sources.layout is 'Such as yow, mind or ga4; `table` is an ordinary table, and `demo` the demo''s rows.';
comment on column sources.kind is 'What it holds: ratings, events, impressions, histories or stories.';
comment on column sources.loaded_at is 'When it was loaded (UTC).';
comment on column sources.is_simulated is 'Whether the rows are made up, as the demo''s are.';
comment on column sources.digest is 'A hash of its bytes.';
comment on column sources.mapping is 'The column that gave each field, and the options that it was read with.';
comment on column sources.rows_read is 'Rows in the file, not counting the header or blank rows.';
comment on column sources.rows_loaded is 'Rows of the file that were stored.';
comment on column sources.rows_left_out is 'Sound rows that are of no use here, such as views of the home page.';
comment on column sources.rows_rejected is 'Bad rows. They are in rejected_rows.';
comment on column sources.records is 'The stories, ratings, events, lists or histories that the stored rows make.';
comment on column sources.first_at is 'The time of its first rating, event or list.';
comment on column sources.last_at is 'The time of its last.';
comment on column sources.notes is 'What was left out, and why.';

create table if not exists rejected_rows (
    source_id integer not null,
    file varchar not null,
    line bigint not null,
    reason varchar not null,
    text varchar
);
comment on table rejected_rows is 'One row is a row of a file that could not be read.';
comment on column rejected_rows.file is 'Where the file was.';
comment on column rejected_rows.reason is 'What is wrong with the row.';
comment on column rejected_rows.text is 'The row''s values.';

create table if not exists source_revisions (
    source_id integer not null,
    revised_source_id integer not null,
    revised_from timestamp not null
);
comment on table source_revisions is 'One row says that a file replaces the rows of its earlier version.';
comment on column source_revisions.revised_source_id is 'The earlier version.';
comment on column source_revisions.revised_from is 'Rows from this time on are replaced; -infinity means all.';

create table if not exists remembered_options (
    path varchar not null,
    header varchar[] not null,
    options json not null
);
comment on table remembered_options is 'One row holds the options of `load` for later files with this path or these columns.';
comment on column remembered_options.path is 'The file that they were last used for.';
comment on column remembered_options.header is 'Its column names, in lower case and without punctuation.';
comment on column remembered_options.options is 'The mapping, time zone, date order and so on.';

create table if not exists pages (page varchar not null, article_id varchar, is_story boolean not null);
comment on table pages is 'One row is a URL by which the logs name a story.';
comment on column pages.article_id is 'The listed story with this URL; null if there is none.';
comment on column pages.is_story is 'False for a section front, a search page and the like, whose views do not count.';

create table if not exists forgotten_readers (salt varchar not null, id_hash varchar not null);
comment on table forgotten_readers is 'One row is a reader whom later loads leave out. The id itself is not kept.';
comment on column forgotten_readers.salt is 'Random text, the same on every row.';
comment on column forgotten_readers.id_hash is 'SHA-256 of the salt followed by the id.';
