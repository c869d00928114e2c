-- Rows as loaded. Ids are text and times are UTC. `row_id` is unique in its table and grows in file order.
-- A row holds what its file said, and beside that what the SQL in sql/load has decided about it: its reader, its
-- story, and whether it counts. A later file or option can change a decision, but never what the file said.

create table if not exists raw_articles (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    article_id varchar,
    title varchar,
    abstract varchar,
    body varchar,
    source varchar,
    section varchar,
    url varchar,
    classes varchar[],
    published_at timestamp,
    withdrawn_at timestamp,
    updated_at timestamp,
    page varchar,
    extra map(varchar, varchar),
    subsection varchar,
    tags varchar[],
    given varchar[],
    version integer,
    is_listed boolean not null default true,
    has_own_id boolean not null default true,
    is_hidden boolean not null default false
);
comment on table raw_articles is 'One row is a version of a story. What its file left out comes from the version before.';
comment on column raw_articles.is_current is 'Whether this is the newest version.';
comment on column raw_articles.article_id is 'The story; null for a page that is no story.';
comment on column raw_articles.classes is 'The section, subsection and tags.';
comment on column raw_articles.updated_at is 'When the story was last edited, or when a log first described it so.';
comment on column raw_articles.subsection is 'The story''s subsection.';
comment on column raw_articles.tags is 'The story''s tags, as they were typed.';
comment on column raw_articles.given is 'The columns that this row''s own file had. Those of `extra` are named extra.NAME.';
comment on column raw_articles.version is 'Counts the story''s versions from 1, oldest first.';
comment on column raw_articles.is_listed is 'Whether it comes from a story list, and not from a log.';
comment on column raw_articles.has_own_id is 'False if the file named the story only by its URL.';
comment on column raw_articles.is_hidden is 'Whether a column marks it as hidden, a draft or deleted.';

create table if not exists raw_readers (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    user_id varchar not null,
    cookie_id varchar,
    is_crawler boolean not null default false,
    extra map(varchar, varchar),
    given varchar[]
);
comment on table raw_readers is 'One row is a reader as a list of readers gave them. What it left out comes from earlier lists.';
comment on column raw_readers.is_current is 'Whether this is the reader''s newest row.';
comment on column raw_readers.given is 'The columns that this row''s own file had, each named extra.NAME.';

create table if not exists raw_ratings (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    user_id varchar,
    article_id varchar,
    rated_at timestamp,
    rating double,
    source varchar,
    classes varchar[],
    relevant double,
    novelty double,
    readability double,
    authority double,
    page_ms double,
    mouse_ms double,
    explicit_feedback map(varchar, double),
    implicit_feedback map(varchar, double),
    page varchar,
    url varchar,
    cookie_id varchar,
    is_anonymous boolean not null default false,
    linked_at timestamp,
    is_crawler boolean not null default false,
    is_repeat boolean not null default false,
    is_stray boolean not null default false,
    revised_by integer,
    read_seconds double,
    extra map(varchar, varchar)
);
comment on table raw_ratings is 'One row is a visit on which a reader was asked for a rating. No answer is null.';
comment on column raw_ratings.url is 'The URL as it was logged, where that is not `page`.';

create table if not exists raw_events (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    user_id varchar,
    article_id varchar,
    occurred_at timestamp,
    event_type varchar,
    is_strong boolean not null default false,
    page varchar,
    url varchar,
    cookie_id varchar,
    is_anonymous boolean not null default false,
    linked_at timestamp,
    is_crawler boolean not null default false,
    is_repeat boolean not null default false,
    is_stray boolean not null default false,
    revised_by integer,
    is_read boolean not null default true,
    logged_seconds double,
    read_seconds double,
    placement varchar,
    extra map(varchar, varchar)
);
comment on table raw_events is 'One row is an event of any kind, as one file gave it.';
comment on column raw_events.url is 'The URL as it was logged, where that is not `page`.';
comment on column raw_events.logged_seconds is 'For GA4 and Snowplow: the engaged time that this event adds to its view.';
comment on column raw_events.is_read is 'Whether its type is a read or a stronger signal.';

create table if not exists raw_impressions (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    group_id bigint not null,
    impression_id varchar,
    part varchar not null default '',
    is_held_out boolean not null default false,
    user_id varchar,
    shown_at timestamp,
    history_id bigint,
    device varchar,
    page_article_id varchar,
    list_size integer not null,
    position integer,
    article_id varchar,
    is_clicked boolean,
    clicked_at timestamp,
    page varchar,
    url varchar,
    cookie_id varchar,
    is_anonymous boolean not null default false,
    linked_at timestamp,
    is_crawler boolean not null default false,
    is_repeat boolean not null default false,
    is_stray boolean not null default false,
    revised_by integer,
    logged_at timestamp,
    logged_click boolean,
    is_click_blank boolean not null default false,
    is_shown boolean not null default true,
    on_page varchar,
    placement varchar,
    extra map(varchar, varchar)
);
comment on table raw_impressions is 'One row is a story shown in a list. `group_id` is the least `row_id` of its list.';
comment on column raw_impressions.url is 'The URL as it was logged, where that is not `page`.';
comment on column raw_impressions.logged_at is 'The row''s own time, if a list''s rows have one each. `shown_at` is their first.';
comment on column raw_impressions.logged_click is 'Whether the row itself says that the story was clicked.';
comment on column raw_impressions.is_click_blank is 'Whether the file has a column for clicks, and left it blank here.';
comment on column raw_impressions.on_page is 'The URL of the page that showed the list, if the log named it so.';

create table if not exists raw_histories (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    history_id bigint not null,
    part varchar not null default '',
    user_id varchar not null,
    position integer not null,
    article_id varchar not null,
    read_at timestamp,
    read_seconds double,
    is_strong boolean not null default false
);
comment on table raw_histories is 'One row is an entry of a reading history that came with impressions, oldest first.';
