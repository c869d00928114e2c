-- What `recommend --send` stores.

create table if not exists sends (
    send varchar not null,
    sent_at timestamp not null,
    made_at timestamp not null,
    user_id varchar not null,
    rank integer not null,
    article_id varchar not null,
    model varchar not null,
    experiment varchar,
    arm varchar,
    score double,
    reason varchar,
    is_fallback boolean
);
comment on table sends is 'One row is a story in a list that was sent to a reader.';
comment on column sends.send is 'The name of the newsletter, alert or widget.';
comment on column sends.sent_at is 'The time that the list was for (UTC).';
comment on column sends.rank is 'The place in the list, from 1.';
comment on column sends.experiment is 'The live test that the list was part of, if any.';
comment on column sends.arm is 'The reader''s arm in that test.';
