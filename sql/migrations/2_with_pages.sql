-- A read-next list belongs to a page, and to no reader.
alter table predictions add column if not exists page_article_id varchar;
alter table predictions alter column user_id drop not null;
alter table group_metrics alter column user_id drop not null;
alter table feature_audits add column if not exists schedule varchar;
