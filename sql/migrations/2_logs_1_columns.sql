-- Format version 1 to 2: the raw tables gain room for all that a file says.

alter table raw_articles add column subsection varchar;
alter table raw_articles add column tags varchar[];
alter table raw_articles add column given varchar[];
alter table raw_articles add column version integer;
alter table raw_articles add column is_listed boolean default true;
alter table raw_articles alter column is_listed set not null;
alter table raw_articles add column has_own_id boolean default true;
alter table raw_articles alter column has_own_id set not null;
alter table raw_articles add column is_hidden boolean default false;
alter table raw_articles alter column is_hidden set not null;
alter table raw_articles alter column article_id drop not null;

alter table raw_ratings add column url varchar;
alter table raw_ratings add column cookie_id varchar;
alter table raw_ratings add column is_anonymous boolean default false;
alter table raw_ratings alter column is_anonymous set not null;
alter table raw_ratings add column linked_at timestamp;
alter table raw_ratings add column is_crawler boolean default false;
alter table raw_ratings alter column is_crawler set not null;
alter table raw_ratings add column is_repeat boolean default false;
alter table raw_ratings alter column is_repeat set not null;
alter table raw_ratings add column is_stray boolean default false;
alter table raw_ratings alter column is_stray set not null;
alter table raw_ratings add column revised_by integer;
alter table raw_ratings add column read_seconds double;
alter table raw_ratings add column extra map (varchar, varchar);
alter table raw_ratings alter column user_id drop not null;
alter table raw_ratings alter column article_id drop not null;

alter table raw_events add column url varchar;
alter table raw_events add column cookie_id varchar;
alter table raw_events add column is_anonymous boolean default false;
alter table raw_events alter column is_anonymous set not null;
alter table raw_events add column linked_at timestamp;
alter table raw_events add column is_crawler boolean default false;
alter table raw_events alter column is_crawler set not null;
alter table raw_events add column is_repeat boolean default false;
alter table raw_events alter column is_repeat set not null;
alter table raw_events add column is_stray boolean default false;
alter table raw_events alter column is_stray set not null;
alter table raw_events add column revised_by integer;
alter table raw_events add column is_read boolean default true;
alter table raw_events alter column is_read set not null;
alter table raw_events add column logged_seconds double;
alter table raw_events add column read_seconds double;
alter table raw_events add column placement varchar;
alter table raw_events add column extra map (varchar, varchar);
alter table raw_events alter column user_id drop not null;
alter table raw_events alter column article_id drop not null;

alter table raw_impressions add column url varchar;
alter table raw_impressions add column cookie_id varchar;
alter table raw_impressions add column is_anonymous boolean default false;
alter table raw_impressions alter column is_anonymous set not null;
alter table raw_impressions add column linked_at timestamp;
alter table raw_impressions add column is_crawler boolean default false;
alter table raw_impressions alter column is_crawler set not null;
alter table raw_impressions add column is_repeat boolean default false;
alter table raw_impressions alter column is_repeat set not null;
alter table raw_impressions add column is_stray boolean default false;
alter table raw_impressions alter column is_stray set not null;
alter table raw_impressions add column revised_by integer;
alter table raw_impressions add column logged_at timestamp;
alter table raw_impressions add column logged_click boolean;
alter table raw_impressions add column is_click_blank boolean default false;
alter table raw_impressions alter column is_click_blank set not null;
alter table raw_impressions add column is_shown boolean default true;
alter table raw_impressions alter column is_shown set not null;
alter table raw_impressions add column on_page varchar;
alter table raw_impressions add column placement varchar;
alter table raw_impressions add column extra map (varchar, varchar);
alter table raw_impressions alter column user_id drop not null;
alter table raw_impressions alter column article_id drop not null;
alter table raw_impressions alter column position drop not null;

alter table sources add column format_version integer default 1;
alter table sources alter column format_version set not null;
alter table sources alter column format_version set default 2;

-- The pages are gathered anew from the rows.
drop table pages;
