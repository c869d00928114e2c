"""Ordinary tables, GA4 and Snowplow, and stories named by URL."""

import json
from datetime import datetime

import polars as pl
import pytest
from exports import EVENTS, changes, events, rows, write

import newsrec
from newsrec import NewsrecError
from newsrec.sources.urls import pages

STORY = "https://example.com/news/big-story"


def test_a_mapping_and_a_zone_are_remembered_for_the_next_file(db, tmp_path):
    first = write(tmp_path / "1.csv", "leser,artikel,wann", "u,a,2024-01-01 12:00")
    with pytest.raises(NewsrecError, match=r"leser, artikel, wann.*--map article_id=COLUMN"):
        newsrec.load(first, db=db)
    with pytest.raises(NewsrecError, match="--map 'timestamp=wann'"):
        newsrec.load(first, db=db, map="user_id=leser,article_id=artikel")
    newsrec.load(first, db=db, map=["user_id=leser", "item_id=artikel", "time=wann"], timezone="Europe/Berlin")
    newsrec.load(write(tmp_path / "2.csv", "Leser,wann,artikel,neu", "u,2024-07-01 12:00,b,x"), db=db)
    assert events(db) == ["u a 2024-01-01 11:00:00", "u b 2024-07-01 10:00:00"]


def test_loading_again_with_another_zone_corrects_the_rows(db, tmp_path):
    path = write(tmp_path / "a.csv", EVENTS, "u,a,2024-01-01 12:00")
    newsrec.load(path, db=db)
    assert changes(newsrec.load(path, db=db, timezone="Asia/Tokyo")) == [(0, 1, 0, 0)]
    assert changes(newsrec.load(path, db=db, timezone="Asia/Tokyo")) == [(0, 0, 1, 0)]
    assert events(db) == ["u a 2024-01-01 03:00:00"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"map": "user_id=nope"}, "No file has a column named 'nope'"),
        ({"map": "nope=user_id"}, "'nope' is no field"),
        ({"map": "user_id"}, "FIELD=COLUMN"),
        ({"timezone": "Europe/Berln"}, "Did you mean 'Europe/Berlin'"),
    ],
)
def test_wrong_options(db, tmp_path, options, message):
    with pytest.raises(NewsrecError, match=message):
        newsrec.load(write(tmp_path / "a.csv", EVENTS, "u,a,2024-01-01"), db=db, **options)
    assert events(db) == []


def test_a_dry_run_shows_the_mapping_and_keeps_nothing(cli, tmp_path):
    write(tmp_path / "a.csv", "userId,item,ts,browser", "007,a,1717171200,x", ",a,1717171200,x")
    result = cli("load", "a.csv", "--dry-run", "--format", "json")
    assert [(row["column"], row["field"], row["sample"]) for row in json.loads(result.stdout)] == [
        ("userId", "user_id", "007"),
        ("item", "article_id", "a"),
        ("ts", "timestamp", "2024-05-31 16:00:00"),
        ("browser", None, None),
    ]
    assert "1 row(s) left out: no reader id" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_extra_columns_of_stories_and_ratings(db, tmp_path):
    write(tmp_path / "stories.csv", "id,headline,category,tags,Is Paid,^odd'$", "a,Hi,Sport,x|y,yes,")
    write(tmp_path / "ratings.csv", "user,item,rating,scroll,trust,other", "u,a,4,0.5,2,9")
    newsrec.load(tmp_path / "*.csv", db=db, implicit="scroll", explicit=["trust"])
    assert rows(db, "select section, classes, extra::varchar from raw_articles") == [
        ("Sport", ["Sport", "x", "y"], "{Is Paid=yes}")
    ]
    feedback = "select implicit_feedback::varchar, explicit_feedback::varchar from ratings"
    assert rows(db, feedback) == [("{scroll=0.5}", "{trust=2.0}")]


def test_shown_stories_are_gathered_into_lists(db, tmp_path):
    lines = ["1,u,b,2024-01-01,2,", "1,v,c,2024-01-01,1,no", "1,u,a,2024-01-01,1,TRUE"]
    newsrec.load(write(tmp_path / "a.csv", f"impression_id,{EVENTS},position,clicked", *lines), db=db)
    assert rows(db, "select shown_id, group_id, article_id, position, list_size, is_clicked from impressions") == [
        (1, 1, "a", 1, 2, True),
        (2, 1, "b", 2, 2, False),
        (3, 3, "c", 1, 1, False),
    ]


def test_a_click_is_never_dated_before_its_list(db, tmp_path):
    lines = [f"u,{story},2024-01-02,{time}" for story, time in [("a", "2024-01-01"), ("b", "2024-01-03"), ("c", "")]]
    newsrec.load(write(tmp_path / "a.csv", f"{EVENTS},clicked_at", *lines), db=db)
    clicks = rows(db, "select is_clicked, clicked_at from impressions order by position")
    assert clicks == [(True, None), (True, datetime(2024, 1, 3)), (False, None)]


def test_event_types(db, tmp_path):
    lines = [f"u,a,2024-01-01,{name}" for name in ("view", "Like", "scroll", "opened", "gift")]
    newsrec.load(write(tmp_path / "a.csv", f"{EVENTS},event", *lines), db=db, strong="gift")
    expected = [("view", False), ("Like", True), ("opened", False), ("gift", True)]
    assert rows(db, "select event_type, is_strong from events") == expected


def test_rows_with_no_reader_never_become_one_reader(db, tmp_path):
    lines = [f"{user},a,2024-01-01,{cookie}" for user, cookie in [("", ""), ("(not set)", ""), ("NULL", "c"), (0, "d")]]
    loaded = newsrec.load(write(tmp_path / "a.csv", f"{EVENTS},anonymous_id", *lines), db=db)
    assert rows(db, "select user_id from events") == [("c",), ("0",)]
    assert loaded.files["left_out"].item() == 2


def test_bots_are_counted(db):
    frame = pl.DataFrame({"user_id": ["bot"] * 501 + ["keen"] * 500, "item_id": "a", "time": datetime(2024, 1, 1, 9)})
    assert "1 reader(s) are implausibly busy" in newsrec.load(frame, db=db).notes[0]
    assert rows(db, "from bots") == [("bot", datetime(2024, 1, 2), 501, False)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["# Pages and screens", "Page path and screen class,Views,Active users", "/a,9,3"], "BigQuery export"),
        (["Page title,Page path,Date,Views", "A,/a,20240101,9"], "report of totals"),
        (["who,article_id,title,timestamp", *["u,a,A,2024-01-01"] * 3], "--map user_id=COLUMN"),
        ([EVENTS, ",a,2024-01-01"], "has a reader id"),
    ],
)
def test_tables_with_no_readers_are_refused(db, tmp_path, lines, message):
    with pytest.raises(NewsrecError, match=message):
        newsrec.load(write(tmp_path / "a.csv", *lines), db=db)


def test_a_database_holds_one_data_set(db, tmp_path):
    newsrec.load(write(tmp_path / "a.csv", EVENTS, "u,a,2024-01-01"), db=db)
    with pytest.raises(NewsrecError, match=r"a.csv has times, and .*b.csv has none"):
        newsrec.load(write(tmp_path / "b.csv", "user_id,article_id", "u,b"), db=db)
    with pytest.raises(NewsrecError, match="is simulated"):
        newsrec.load(write(tmp_path / "c.csv", EVENTS, "u,c,2024-01-01"), db=db, simulated=True)


@pytest.mark.parametrize(
    "url",
    [
        f"{STORY}/?utm_source=x&fbclid=1#top",
        f"{STORY}?unheard_of=1",
        f"{STORY}/amp/",
        f"{STORY}.amp",
        f"{STORY}?outputType=amp",
        "http://WWW.Example.com/amp/news/big%2Dstory",
        "https://amp.example.com/news/big-story",
        "https://example-com.cdn.ampproject.org/c/s/example.com/news/big-story/amp?usqp=1",
        "https://www.google.com/amp/s/www.example.com/news/big-story",
    ],
)
def test_one_story_has_one_url(url):
    assert pages(pl.Series([url])).item() == STORY


def test_parameters_that_name_the_story_are_kept():
    urls = ["https://a.dk/?p=1&utm_medium=x", "https://a.dk/read.php?ref=x&n=2&reference_no=3", "2024/07", "a"]
    assert pages(pl.Series(urls)).to_list() == [
        "https://a.dk/?p=1",
        "https://a.dk/read.php?n=2&reference_no=3",
        None,
        None,
    ]


@pytest.mark.parametrize("stories_first", [True, False])
def test_views_find_their_story_and_other_pages_are_no_stories(db, tmp_path, stories_first):
    paths = ["/news/big-story?utm_id=1", "/news/other-1", "/?x=1", "/news/", "/tag/cats", "/search?q=a", "/topics/ai"]
    lines = [f"u,https://example.com{path},2024-01-01,Seen" for path in paths] + ["v,/news/big-story,2024-01-01,Seen"]
    views = write(tmp_path / "views.csv", "user_id,url,timestamp,page_title", *lines)
    stories = write(tmp_path / "cms.csv", "id,title,url", f"7,Big,{STORY}", "8,AI,/topics/ai", "9,Home,/")
    for path in (stories, views) if stories_first else (views, stories):
        notes = newsrec.load(path, db=db).notes
    other = "https://example.com/news/other-1"
    assert rows(db, "select article_id from events") == [("7",), (other,), ("8",), ("7",)]
    assert rows(db, "select article_id, title from articles order by 1") == [("7", "Big"), ("8", "AI"), (other, "Seen")]
    assert notes[-1].startswith("75.0% of 4 views by URL matched")
    assert f"unmatched: {other} (1)" in notes[-1]


def ga4_event(name, url, **more):
    parameters = [{"key": "page_location", "value": {"string_value": url}}, {"key": "cms", "value": {"int_value": 7}}]
    event = {"event_timestamp": "1717171200000000", "event_name": name, "user_pseudo_id": "12.340", "user_id": None}
    return event | {"event_params": parameters, "device": {"category": "mobile"}} | more


@pytest.mark.parametrize("form", ["json", "parquet", "csv"])
def test_ga4(db, tmp_path, form):
    export = [ga4_event("page_view", f"{STORY}?gclid=1"), ga4_event("scroll", STORY)]
    export += [ga4_event("page_view", "https://example.com/"), ga4_event("page_view", STORY, user_id="member")]
    path = tmp_path / f"events.{form}"
    if form == "json":
        write(path, *map(json.dumps, export))
    elif form == "parquet":
        pl.read_ndjson("\n".join(map(json.dumps, export)).encode()).write_parquet(path)
    else:
        flat = [event | {"event_params": json.dumps(event["event_params"]), "device": ""} for event in export]
        pl.DataFrame(flat).write_csv(path)
    assert newsrec.load(path, db=db, timezone="Asia/Tokyo").files["left_out"].item() == 2
    assert events(db) == [f"12.340 {STORY} 2024-05-31 16:00:00", f"member {STORY} 2024-05-31 16:00:00"]
    newsrec.load(path, db=db, map={"article_id": "event_params.cms"})
    assert rows(db, "select distinct article_id from events") == [("7",)]


def test_snowplow_with_and_without_a_header(db, tmp_path):
    header = "event,user_id,domain_userid,page_url,collector_tstamp,derived_tstamp"
    lines = [f"{name},,c1,{STORY},2024-01-01 10:00:09,2024-01-01 10:00:00" for name in ("page_view", "page_ping")]
    cells = dict.fromkeys(range(131), "") | {5: "page_view", 15: "c2", 29: STORY, 30: '"Big', 126: "page_view"}
    enriched = "\t".join((cells | {124: "2024-01-02 10:00:00.000"}).values())
    newsrec.load([write(tmp_path / "a.csv", header, *lines), write(tmp_path / "part-0", enriched)], db=db)
    assert events(db) == [f"c1 {STORY} 2024-01-01 10:00:00", f"c2 {STORY} 2024-01-02 10:00:00"]


def test_a_section_front_keeps_its_place_in_a_list_but_cannot_be_recommended(db, tmp_path):
    rows = [f"1,u,{page},2024-03-01 10:00,1" for page in ("/sport", "/sport/cup-final", "/sport/new-coach")]
    newsrec.load(write(tmp_path / "shown.csv", "impression_id,user_id,url,timestamp,clicked", *rows), db=db)
    withdrawn = "from articles where withdrawn_at <= available_at"
    query = f"select article_id, position from impressions semi join ({withdrawn}) using (article_id)"
    assert newsrec.sql(query, db=db).rows() == [("/sport", 1)]
