-- Story vectors that come from outside: from a pretrained model, or from a column of the publisher's.

create table if not exists embedded_stories (
    article_id varchar not null,
    content_key varchar not null,
    vector float[] not null
);
comment on table embedded_stories is 'One row is a story with a publisher''s or pretrained vector. Read `story_vectors`.';
comment on column embedded_stories.content_key is 'Names what the vector was made from.';
comment on column embedded_stories.vector is 'Centred, cut to its main directions, and scaled to length 1.';
