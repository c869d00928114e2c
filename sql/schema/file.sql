-- The file itself, its settings and its views.

create table if not exists file_info as
select 2 as format_version, '' as release, null::timestamp as published_at;
comment on table file_info is 'One row: what wrote this file.';
comment on column file_info.format_version is 'The layout of the tables. newsrec refuses a newer one than it knows.';
comment on column file_info.release is 'A hash of the SQL last installed.';
comment on column file_info.published_at is 'When this copy was published; null in a working file.';

create table if not exists settings as
select
    'topn' as task,
    timestamp '1970-01-01' as test_from,
    'live' as replay,
    86400::bigint as block_seconds,
    true as is_temporal,
    null::integer as shortlist_size,
    null::varchar as language,
    ['title', 'source', 'abstract'] as text_fields,
    null::timestamp as bots_known_by;
comment on table settings is 'One row: the task, cut and replay mode that the views describe. Runs override it privately.';
comment on column settings.replay is 'What features may learn in the test period: live, exposure or frozen.';
comment on column settings.block_seconds is 'Facts that the replay mode withholds are released this often in training.';
comment on column settings.shortlist_size is 'How many candidates a reader gets for a top ten. Null: by the data.';
comment on column settings.text_fields is 'The parts of a story that become terms: title, source, abstract, body.';
comment on column settings.bots_known_by is 'Bots flagged by this time, or by the cut, are in no counter at all.';

create table if not exists view_catalog (
    view_name varchar not null,
    version varchar not null,
    origin varchar not null,
    description varchar not null,
    inputs varchar[] not null,
    sql varchar not null,
    installed_sql varchar not null
);
comment on table view_catalog is 'One row is an installed view, as it is now.';
comment on column view_catalog.description is 'The comment at the top of its SQL.';
comment on column view_catalog.installed_sql is 'The SQL as DuckDB keeps it, by which an edit is noticed.';

create table if not exists view_versions (
    view_name varchar not null,
    version varchar not null,
    origin varchar not null,
    inputs varchar[] not null,
    sql varchar not null,
    installed_at timestamp not null
);
comment on table view_versions is 'One row is a version that a view has had.';
comment on column view_versions.installed_at is 'When this version was first installed.';

create table if not exists broken_views (
    view_name varchar not null,
    origin varchar not null,
    sql varchar not null,
    problem varchar not null
);
comment on table broken_views is 'One row is an analyst''s feature or override that stopped working and is set aside.';
comment on column broken_views.problem is 'Why it does not work.';

create table if not exists class_aliases (alias varchar not null, class varchar not null);
comment on table class_aliases is 'One row maps a spelling to a class. Edit it freely. The defaults are model-labelled.';
comment on column class_aliases.alias is 'A spelling. Case, spaces and punctuation do not matter.';
