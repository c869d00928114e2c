-- Format version 1 to 2: what can be told of the new columns from the rows and from how each file was read.

-- A row that a revised file had removed stays out, until that file is unloaded or the row is loaded again.
create temp table revised as
select revised_source_id as source_id, revised_from, source_id as revised_by from source_revisions;

update raw_ratings set revised_by = revised.revised_by from revised
where raw_ratings.source_id = revised.source_id and coalesce(raw_ratings.rated_at >= revised.revised_from, true);

update raw_events set revised_by = revised.revised_by from revised
where raw_events.source_id = revised.source_id and coalesce(raw_events.occurred_at >= revised.revised_from, true);

update raw_impressions set revised_by = revised.revised_by from revised
where
    raw_impressions.source_id = revised.source_id and coalesce(raw_impressions.shown_at >= revised.revised_from, true);

update raw_impressions set logged_click = is_clicked;

-- Where a file had cookies, a row's `user_id` may be one. If it is not, no login is ever seen on it.
create temp table with_cookies as
select source_id from sources
where json_exists(mapping, '$.fields.cookie_id');

update raw_ratings set cookie_id = user_id, is_anonymous = true
where source_id in (select with_cookies.source_id from with_cookies);

update raw_events set cookie_id = user_id, is_anonymous = true
where source_id in (select with_cookies.source_id from with_cookies);

update raw_impressions set cookie_id = user_id, is_anonymous = true
where source_id in (select with_cookies.source_id from with_cookies);

-- A story list gave the columns that it had, and a log those that it had a value for.
update raw_articles set
    is_listed = s.kind = 'stories',
    has_own_id = case
        when s.kind = 'stories' then raw_articles.page is distinct from raw_articles.article_id
        else raw_articles.page is null
    end,
    page = case when s.kind = 'stories' then coalesce(raw_articles.url, raw_articles.page) else raw_articles.page end,
    tags = list_filter(raw_articles.classes, lambda name: name is distinct from raw_articles.section),
    given = list_concat(
        list_filter(
            [
                case when raw_articles.title is not null then 'title' end,
                case when raw_articles.abstract is not null then 'abstract' end,
                case when raw_articles.body is not null then 'body' end,
                case when raw_articles.source is not null then 'source' end,
                case when raw_articles.section is not null then 'section' end,
                case when raw_articles.url is not null and s.kind = 'stories' then 'url' end,
                case when len(raw_articles.classes) > (raw_articles.section is not null)::integer then 'tags' end,
                case when raw_articles.published_at is not null then 'published_at' end,
                case when raw_articles.withdrawn_at is not null then 'withdrawn_at' end
            ],
            lambda name: name is not null
        ),
        case
            when s.kind = 'stories'
                then list_transform(json_keys(s.mapping, 'fields'), lambda name: replace(name, 'classes', 'tags'))
        end,
        list_transform(map_keys(raw_articles.extra), lambda name: 'extra.' || name)
    )
from sources as s
where raw_articles.source_id = s.source_id;

drop table revised;
drop table with_cookies;
drop table source_revisions;

comment on column raw_ratings.is_current is null;
comment on column raw_events.is_current is null;
comment on column raw_impressions.is_current is null;
comment on column raw_histories.is_current is null;
