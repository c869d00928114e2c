-- What runs store.

create table if not exists runs (
    run_id integer not null,
    kind varchar not null,
    started_at timestamp not null,
    seconds double not null,
    settings json not null,
    seed integer not null,
    data_version varchar not null,
    view_versions json not null,
    libraries json not null,
    timings json not null,
    notes varchar[] not null
);
comment on table runs is 'One row is a finished comparison or study.';
comment on column runs.kind is 'Such as `compare rating` or `study reads`.';
comment on column runs.started_at is 'When the run began.';
comment on column runs.settings is 'The cut, replay mode and options, and what was tuned.';
comment on column runs.seed is 'The seed of everything random.';
comment on column runs.view_versions is 'The version of each view at the time.';
comment on column runs.libraries is 'The versions of DuckDB, Polars and scikit-learn.';
comment on column runs.timings is 'Seconds taken by each step.';
comment on column runs.notes is 'What a reader of the results should know.';

create table if not exists metrics (
    run_id integer not null,
    task varchar not null,
    model varchar not null,
    feature_set varchar not null,
    slice varchar not null,
    metric varchar not null,
    value double,
    low double,
    high double,
    n bigint not null
);
comment on table metrics is 'One row is a metric of a model on a slice of the test period, with its 95% interval.';

create table if not exists metric_differences (
    run_id integer not null,
    task varchar not null,
    model varchar not null,
    feature_set varchar not null,
    versus_model varchar not null,
    versus_feature_set varchar not null,
    slice varchar not null,
    metric varchar not null,
    value double,
    low double,
    high double,
    n bigint not null
);
comment on table metric_differences is 'One row is a model minus another on the same lists, with its paired 95% interval.';

create table if not exists ablations (
    run_id integer,
    task varchar,
    model varchar,
    feature_set varchar,
    left_out varchar,
    slice varchar,
    metric varchar,
    value_without double,
    difference double,
    low double,
    high double,
    n bigint,
    is_unverified boolean default false
);
comment on table ablations is 'One row is what a family of the analyst''s adds to a model, with its paired 95% interval.';
comment on column ablations.left_out is 'The family that the model was fitted with and without.';
comment on column ablations.is_unverified is 'Whether the family reads what the audit cannot date, and so is not in the run''s own `auto`.';
comment on column ablations.value_without is 'The metric without the family.';
comment on column ablations.difference is 'The metric with the family, minus that without. `low` and `high` are its interval.';

create table if not exists group_metrics (
    run_id integer not null,
    task varchar not null,
    model varchar not null,
    feature_set varchar not null,
    group_id bigint not null,
    user_id varchar,
    metric varchar not null,
    value double not null,
    weight double default 1
);
comment on table group_metrics is 'One row is a metric of a model on one test list or rating; for next, on one move.';
comment on column group_metrics.weight is 'What the row counts for in the mean: 1, unless the slot matters or it stands for several reads.';

create table if not exists predictions (
    run_id integer not null,
    task varchar not null,
    model varchar not null,
    feature_set varchar not null,
    group_id bigint not null,
    user_id varchar,
    article_id varchar not null,
    occurred_at timestamp,
    label double,
    score double not null,
    weight double default 1,
    page_article_id varchar
);
comment on table predictions is 'One row is the score that a model gave a test example. For topn and next, only each top ten.';
comment on column predictions.user_id is 'The reader; null for next, whose lists belong to a page.';
comment on column predictions.page_article_id is 'The story whose page has the list. For next, null is the list for no particular story.';
comment on column predictions.weight is 'What the example counts for: 1, unless the slot matters.';

create table if not exists feature_importance (
    run_id integer not null,
    task varchar not null,
    model varchar not null,
    feature_set varchar not null,
    family varchar not null,
    feature varchar,
    importance double not null
);
comment on table feature_importance is 'One row is how much a model leans on a feature, or on a whole family.';
comment on column feature_importance.importance is 'How much worse the main metric gets when the feature is shuffled.';
