-- What `study reads` stores, besides `metrics` and `study_findings`.

create table if not exists reads_paper_figures (
    run_id integer not null,
    model varchar not null,
    metric varchar not null,
    value double not null
);
comment on table reads_paper_figures is 'One row is a figure of the reads paper''s table 1. It is from other data: Pulse.';

create table if not exists reads_tuning (
    run_id integer not null,
    model varchar not null,
    parameter varchar not null,
    value double not null,
    validation_f1 double not null,
    cp double,
    is_validation_choice boolean not null,
    is_cp_choice boolean not null
);
comment on table reads_tuning is 'One row is a setting of a model, tried on the last days of the training period.';
comment on column reads_tuning.parameter is 'beta, k, or the decay of most-read in days.';
comment on column reads_tuning.value is 'The value tried.';
comment on column reads_tuning.cp is 'Mallows'' Cp for each reader, deviance + 2 x degrees of freedom; only for beta.';
comment on column reads_tuning.is_validation_choice is 'Whether this value has the highest validation F.';
comment on column reads_tuning.is_cp_choice is 'Whether this value has the lowest Cp.';

create table if not exists reads_thresholds (
    run_id integer not null,
    model varchar not null,
    feature_set varchar not null,
    top integer not null,
    validation_f1 double not null
);
comment on table reads_thresholds is 'One row is the threshold chosen for a model in the training period.';
comment on column reads_thresholds.top is 'A reader is predicted to read this many of their highest-scored stories.';

create table if not exists reads_curves (
    run_id integer not null,
    model varchar not null,
    training_days integer not null,
    user_id varchar not null,
    f1 double not null
);
comment on table reads_curves is 'One row is a reader''s F on the test days, for one length of training.';
comment on column reads_curves.training_days is 'How many days before the cut the model learnt from.';
comment on column reads_curves.f1 is 'The harmonic mean of precision and recall.';

create table if not exists topic_words (
    run_id integer not null,
    topic integer not null,
    position integer not null,
    word varchar not null,
    weight double not null
);
comment on table topic_words is 'One row is one of the likeliest words of an LDA topic.';
comment on column topic_words.word is 'The commonest word of the stories that has the term as its stem.';
comment on column topic_words.weight is 'The probability of the term in the topic.';

create table if not exists story_topics (
    run_id integer not null,
    article_id varchar not null,
    topic integer not null,
    share double not null
);
comment on table story_topics is 'One row is an LDA topic that makes up at least a tenth of a story, or its largest.';
comment on column story_topics.share is 'How much of the story is about the topic, from 0 to 1.';
