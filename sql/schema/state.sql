-- What the stored state was made from. The tables `stored_*` themselves take their columns from their views.

create table if not exists state_versions (
    view_name varchar not null,
    version varchar,
    settings varchar,
    inputs varchar[]
);
comment on table state_versions is 'One row is a view whose rows are kept in the table stored_<view>.';
comment on column state_versions.version is 'The version of the view that made the rows; null until they are made.';
comment on column state_versions.settings is 'A hash of those settings that the rows depend on.';
comment on column state_versions.inputs is 'The view itself, and all that it reads, directly or not.';

create table if not exists state_inputs (name varchar not null, n bigint not null, checksum hugeint not null);
comment on table state_inputs is 'One row is a row of `input_checksums`, as it was when the stored state was made.';

create table if not exists state_cut (midnight timestamp not null, chosen varchar not null);
comment on table state_cut is 'One row, for a large log: the task and cut that a load chose from its whole days.';
comment on column state_cut.midnight is 'The end of those days.';
comment on column state_cut.chosen is 'What was put in `settings`.';

create table if not exists state_seal (modified_ns bigint not null, duckdb_version varchar not null);
comment on table state_seal is 'One row: while this is the file''s time of modification, the stored state is up to date.';
comment on column state_seal.modified_ns is 'Nanoseconds since 1970.';
comment on column state_seal.duckdb_version is 'The DuckDB that worked out the checksums.';

create table if not exists task_rules (
    task varchar not null,
    is_ranking boolean not null,
    depth integer,
    log varchar,
    every interval,
    pools_histories boolean not null
);
comment on table task_rules is 'One row is a task, with what shared views need to know of it. It is set by newsrec.';
comment on column task_rules.is_ranking is 'Whether it orders the stories of a list, and does not predict a rating.';
comment on column task_rules.depth is 'How many stories count as the top of a list.';
comment on column task_rules.log is 'The clean view whose rows are its examples; null if a list may hold any story.';
comment on column task_rules.every is 'How often its lists are remade by default; null if they come from a log.';
comment on column task_rules.pools_histories is 'Whether a dated entry of a supplied history is a read like any other.';
