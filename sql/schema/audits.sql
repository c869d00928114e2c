-- What `audit` has found.

create table if not exists feature_audits (
    task varchar not null,
    replay varchar not null,
    family varchar not null,
    feature varchar,
    verdict varchar not null,
    user_id varchar,
    article_id varchar,
    occurred_at timestamp,
    value double,
    altered_value double,
    version varchar not null,
    data_version varchar not null,
    schedule varchar
);
comment on table feature_audits is 'One row is the audit''s verdict on a feature column, with an example if it fails.';
comment on column feature_audits.replay is 'The replay mode that was audited: live, exposure or frozen.';
comment on column feature_audits.verdict is '`passes`, or what is wrong, such as `sees its own label`.';
comment on column feature_audits.occurred_at is 'The example''s time (UTC); null if the data has no times.';
comment on column feature_audits.value is 'The example''s feature.';
comment on column feature_audits.altered_value is 'The same, once what the example could not know was changed.';
comment on column feature_audits.schedule is 'When the audited lists are remade; null if they come from a log.';
