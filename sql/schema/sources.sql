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
    notes varchar[] not null default [],
    format_version integer not null default 2
);
comment on table sources is 'One row is a loaded file. A file that has changed gets another row.';
comment on column sources.path is 'Where the file was.';
comment on column sources.layout is 'Such as yow, mind or ga4; `table` is an ordinary table, and `demo` the demo''s rows.';
comment on column sources.kind is 'What it holds: ratings, events, impressions, histories, stories or readers.';
comment on column sources.loaded_at is 'When it was loaded (UTC).';
comment on column sources.is_simulated is 'Whether the rows are made up, as the demo''s are.';
comment on column sources.digest is 'A hash of its bytes.';
comment on column sources.mapping is 'The column that gave each field, and the options that it was read with.';
comment on column sources.rows_read is 'Rows in the file, not counting the header or blank rows.';
comment on column sources.rows_loaded is 'Rows of the file that can count.';
comment on column sources.rows_left_out is 'Sound rows that do not count: totals, rows with no reader, events that are not reads.';
comment on column sources.rows_rejected is 'Bad rows. They are in rejected_rows.';
comment on column sources.records is 'The stories, ratings, events, lists, histories or readers that its rows make.';
comment on column sources.first_at is 'The time of its first rating, event or list.';
comment on column sources.last_at is 'The time of its last.';
comment on column sources.notes is 'What does not count or was not stored, and why.';
comment on column sources.format_version is 'The format that it was loaded under. Version 1 kept fewer rows and columns.';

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

create table if not exists repeated_rows (
    source_id integer not null,
    table_name varchar not null,
    first_row_id bigint not null,
    last_row_id bigint not null
);
comment on table repeated_rows is 'One row is a run of stored rows that a later file had too. They stay while any file has them.';
comment on column repeated_rows.source_id is 'The later file.';
comment on column repeated_rows.table_name is 'The raw table that holds the rows.';
comment on column repeated_rows.first_row_id is 'The first of them.';
comment on column repeated_rows.last_row_id is 'The last of them.';

create table if not exists remembered_options (
    path varchar not null,
    header varchar[] not null,
    options json not null
);
comment on table remembered_options is 'One row holds the options of `load` for later files with this path or these columns.';
comment on column remembered_options.path is 'The file that they were last used for.';
comment on column remembered_options.header is 'Its column names, in lower case and without punctuation.';
comment on column remembered_options.options is 'The mapping, time zone, date order and so on.';

create table if not exists pages (
    page varchar not null,
    article_id varchar,
    is_story boolean not null,
    host varchar,
    path varchar,
    parameters varchar[],
    telling_names varchar[],
    listed_url varchar,
    safe_url varchar,
    bare_url varchar,
    is_slug boolean,
    has_secret boolean,
    is_logged boolean not null default true
);
comment on table pages is 'One row is a URL in the logs or in a story list, and the story that it stands for.';
comment on column pages.article_id is 'The story; null if the page is none.';
comment on column pages.is_story is 'False for a page that no story list names, or a front, search or account page.';
comment on column pages.host is 'The host, without www., m. or amp.; empty for a bare path.';
comment on column pages.path is 'The path, without an AMP form, index file or closing slash.';
comment on column pages.parameters is 'Each parameter as NAME=VALUE, in order. A fragment is named #.';
comment on column pages.telling_names is 'The names of those that are not usually tracking.';
comment on column pages.listed_url is 'The URL with only those: the id of a listed story that has no other.';
comment on column pages.safe_url is 'The same, less any that may be a token or an address.';
comment on column pages.bare_url is 'The same, with only those that are known to name a story, such as id.';
comment on column pages.is_slug is 'Whether the path could name a story by itself: it ends in a number or in several words.';
comment on column pages.has_secret is 'Whether a parameter is named as a token, key or signature.';
comment on column pages.is_logged is 'Whether a row of a log is named by it.';

create table if not exists forgotten_readers (salt varchar not null, id_hash varchar not null);
comment on table forgotten_readers is 'One row is a reader or cookie that later loads leave out. The id itself is not kept.';
comment on column forgotten_readers.salt is 'Random text, the same on every row.';
comment on column forgotten_readers.id_hash is 'SHA-256 of the salt followed by the id.';
