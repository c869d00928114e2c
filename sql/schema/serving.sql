-- What `recommend`, `related` and `predict` store.

create table if not exists recommendations (
    made_at timestamp not null,
    as_of timestamp,
    data_until timestamp,
    user_id varchar not null,
    rank integer not null,
    article_id varchar not null,
    score double not null,
    reason varchar not null,
    is_fallback boolean not null
);
comment on table recommendations is 'One row is a story in the latest list made for a reader.';
comment on column recommendations.rank is 'The place in the list, from 1.';

create table if not exists related_stories (
    made_at timestamp not null,
    as_of timestamp not null,
    data_until timestamp not null,
    page_article_id varchar not null,
    rank integer not null,
    article_id varchar not null,
    score double not null,
    reason varchar not null,
    is_fallback boolean not null
);
comment on table related_stories is 'One row is a story in the latest read-next list made for a page.';
comment on column related_stories.page_article_id is 'The story under which the list stands; * for any other.';
comment on column related_stories.rank is 'The place in the list, from 1.';
comment on column related_stories.is_fallback is 'Whether it is the list for no particular story.';

create table if not exists stored_models (
    task varchar not null,
    fingerprint varchar not null,
    fitted_at timestamp not null,
    model blob not null
);
comment on table stored_models is 'One row is a model fitted for serving. The latest few of each task are kept.';
comment on column stored_models.fingerprint is 'A hash of the model, and of the data, views, settings and libraries that it was fitted with.';
comment on column stored_models.fitted_at is 'When it was fitted.';
comment on column stored_models.model is 'The model as JSON: numbers, and no code.';
