-- What `study ratings` stores. A `paper_*` column is the figure that the paper prints for YOW, where it prints one.

create table if not exists rating_study_funnel (
    run_id integer not null,
    position integer not null,
    step varchar not null,
    n bigint not null,
    classes bigint not null,
    paper_n bigint,
    paper_classes bigint
);
comment on table rating_study_funnel is 'One row is a cleaning step of the ratings paper, and what is left after it.';
comment on column rating_study_funnel.step is 'What was done.';
comment on column rating_study_funnel.classes is 'How many distinct classes are left.';
comment on column rating_study_funnel.paper_n is 'The rows that the paper has left.';
comment on column rating_study_funnel.paper_classes is 'The classes that the paper has left.';

create table if not exists rating_study_statistics (
    run_id integer not null,
    position integer not null,
    feedback varchar not null,
    variable varchar not null,
    statistic varchar not null,
    value double,
    paper_value double
);
comment on table rating_study_statistics is 'One row is a cell of the ratings paper''s table 6.3 or 6.4.';
comment on column rating_study_statistics.feedback is 'explicit (table 6.3) or implicit (table 6.4).';
comment on column rating_study_statistics.variable is 'The feedback column.';
comment on column rating_study_statistics.statistic is 'min, max, mean or variance.';
comment on column rating_study_statistics.paper_value is 'The figure that the paper prints.';

create table if not exists rating_study_correlations (
    run_id integer not null,
    position integer not null,
    features varchar not null,
    form varchar not null,
    value double,
    n bigint not null
);
comment on table rating_study_correlations is 'One row is a feature''s Pearson correlation with the rating.';
comment on column rating_study_correlations.features is 'The paper''s alias: RL, N, RD, A, TM, TP, JCP or MCP.';
comment on column rating_study_correlations.form is 'For JCP and MCP, `as published` (which leaks) or `leak-free`; else `plain`.';

create table if not exists rating_study_errors (
    run_id integer not null,
    position integer not null,
    experiment varchar not null,
    user_id varchar,
    classes integer not null,
    features varchar not null,
    form varchar not null,
    model varchar not null,
    mse double not null,
    low double,
    high double,
    n bigint not null,
    paper_mse double
);
comment on table rating_study_errors is 'One row is a model''s five-fold error in an experiment of the ratings paper.';
comment on column rating_study_errors.experiment is '`all` readers, one `reader` alone, or the most frequent `classes` only.';
comment on column rating_study_errors.classes is 'How many classes were kept.';
comment on column rating_study_errors.features is 'The paper''s aliases joined by +, such as N+JCP; `none` for a baseline.';
comment on column rating_study_errors.form is 'With JCP or MCP, `as published` (which leaks) or `leak-free`; else `plain`.';
comment on column rating_study_errors.mse is 'The mean squared error.';
comment on column rating_study_errors.paper_mse is 'What the paper prints: a rough average over its data sets.';
