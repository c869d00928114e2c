-- Rows as loaded. Ids are text and times are UTC. `row_id` is unique in its table and grows in file order.

create table if not exists raw_articles (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    article_id varchar not null,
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
    extra map(varchar, varchar)
);
comment on table raw_articles is 'One row is a story as one file gave it. At most one row of a story is current.';
comment on column raw_articles.updated_at is 'When the story was last edited. It decides which row is the newest.';

create table if not exists raw_ratings (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    user_id varchar not null,
    article_id varchar not null,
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
    page varchar
);
comment on table raw_ratings is 'One row is a visit on which a reader was asked for a rating. No answer is null.';

create table if not exists raw_events (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    user_id varchar not null,
    article_id varchar not null,
    occurred_at timestamp,
    event_type varchar,
    is_strong boolean not null default false,
    page varchar
);
comment on table raw_events is 'One row is a read or a stronger signal, as one file gave it.';

create table if not exists raw_impressions (
    row_id bigint not null,
    source_id integer not null,
    line bigint not null,
    is_current boolean not null default true,
    group_id bigint not null,
    impression_id varchar,
    part varchar not null default '',
    is_held_out boolean not null default false,
    user_id varchar not null,
    shown_at timestamp,
    history_id bigint,
    device varchar,
    page_article_id varchar,
    list_size integer not null,
    position integer not null,
    article_id varchar not null,
    is_clicked boolean,
    clicked_at timestamp,
    page varchar
);
comment on table raw_impressions is 'One row is a story shown in a list. `group_id` is the `row_id` of the first in its list.';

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
