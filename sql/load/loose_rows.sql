-- Shown stories of an ordinary table wait here, since the rows of one list may be anywhere in the file.
create or replace temp table loose_rows (
    line bigint,
    impression_id varchar,
    user_id varchar,
    shown_at timestamp,
    device varchar,
    page_article_id varchar,
    position double,
    article_id varchar,
    page varchar,
    is_clicked boolean,
    clicked_at timestamp
);
