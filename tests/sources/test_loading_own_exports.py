"""Ordinary tables: their columns, their kinds, and what is a read, a reader or a list."""

import json
import re
from datetime import datetime

import polars as pl
import pytest
from exports import EVENTS, changes, events, rows, write

import newsrec
from newsrec import NewsrecError
from newsrec.sources.files import found_files
from newsrec.sources.formats import read_table
from newsrec.sources.layouts import plan_for
from newsrec.sources.options import Options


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
        ("browser", "extra", "x"),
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
        (1, 1, "b", 2, 2, False),
        (2, 2, "c", 1, 1, False),
        (3, 1, "a", 1, 2, True),
    ]


def test_a_click_is_never_dated_before_its_list(db, tmp_path):
    lines = [f"u,{story},2024-01-02,{time}" for story, time in [("a", "2024-01-01"), ("b", "2024-01-03"), ("c", "")]]
    newsrec.load(write(tmp_path / "a.csv", f"{EVENTS},clicked_at", *lines), db=db)
    clicks = rows(db, "select is_clicked, clicked_at from impressions order by article_id")
    assert clicks == [(True, None), (True, datetime(2024, 1, 3)), (False, None)]


def test_only_known_types_are_reads_and_the_others_are_kept_and_counted(db, tmp_path):
    lines = [f"u,{name},2024-01-01,{name}" for name in ("view", "Like", "scroll", "opened", "gift")]
    path = write(tmp_path / "a.csv", f"{EVENTS},event", *lines, "u,,2024-01-01,subscribe", "v,x,2024-01-01,scroll")
    assert "Not reads: scroll (2), " in newsrec.load(path, db=db, strong="gift").notes[0]
    assert rows(db, "select event_type, is_strong from events") == [("view", False), ("Like", True), ("gift", True)]
    others = "select event_type, article_id from other_events where user_id = 'u'"
    assert rows(db, others) == [("scroll", "scroll"), ("opened", "opened"), ("subscribe", None)]

    newsrec.load(write(tmp_path / "b.csv", f"{EVENTS},event", "u,b,2024-01-02,opened"), db=db, reads="opened")
    assert rows(db, "select article_id from events where event_type = 'opened'") == [("opened",), ("b",)]


def test_a_row_with_no_rating_is_what_its_type_says(db, tmp_path):
    lines = ["u,a,2024-01-01,rate,4", "u,b,2024-01-01,view,", "u,c,2024-01-01,scroll,"]
    newsrec.load(write(tmp_path / "a.csv", f"{EVENTS},event,rating", *lines), db=db)
    newsrec.load(write(tmp_path / "b.csv", f"{EVENTS},rating", "u,d,2024-01-02,"), db=db)
    for view, stories in {"ratings": "a", "events": "bd", "other_events": "c"}.items():
        assert rows(db, f"select string_agg(article_id, '' order by article_id) from {view}") == [(stories,)]


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        ([f"{EVENTS},rank", "u,a,2024-01-01,1"], "impressions"),
        (["user_id,article_id,sent_at,widget", "u,a,2024-01-01,morning"], "impressions"),
        (["user_id,article_id,viewed_at,position", "u,a,2024-01-01,1"], "events"),
        ([f"{EVENTS},widget", "u,a,2024-01-01 08:00,top", "u,b,2024-01-01 08:00,top"], "impressions"),
        ([f"{EVENTS},widget", "u,a,2024-01-01 08:00,top", "u,b,2024-01-01 08:05,top"], "events"),
        (["id,email,plan", "1,ann@example.com,digital"], "readers"),
        ([f"{EVENTS},type", "u,a,2024-01-01,video"], "events"),
        (["user_id,timestamp,event", "u,2024-01-01,subscribe"], "events"),
        (["user_id,plan,created_at", "u,digital,2024-01-01"], "readers"),
        (["id,rubrik,betalt", "a,Ny bro,ja"], "stories"),
        (["id,title,user_id,created_at", "a,A,ann,2024-01-01", "b,B,ann,2024-01-02"], "stories"),
        (["article_id,title,rating", "a,A film,4"], "stories"),
    ],
)
def test_what_a_table_holds(tmp_path, lines, kind):
    with found_files(write(tmp_path / "a.csv", *lines)) as [file]:
        assert plan_for(read_table(file), Options()).kind == kind


def test_widgets_are_lists_of_their_own_and_a_click_logged_later_joins_its_list(db, tmp_path):
    lines = ["a,08:00,top,3,0", "b,08:00,top,7,0", "a,08:00,side,0,0", "b,08:02,top,7,1"]
    lines = [f"p1,u,{line.replace(',', ',2024-01-01 ', 1)}" for line in lines]
    newsrec.load(write(tmp_path / "a.csv", f"impression_id,{EVENTS},widget,slot,clicked", *lines), db=db)
    shown = "select placement, position, list_size, is_clicked, minute(shown_at) from impressions order by all"
    assert rows(db, shown) == [("side", 0, 1, False, 0), ("top", 3, 2, False, 0), ("top", 7, 2, True, 0)]


def test_other_columns_are_kept_but_for_ips_and_dropped_ones(db, tmp_path):
    header = f"{EVENTS},Referrer,client_ip,peer,app_version,email,engaged_ms"
    lines = [
        f"u,{story},2024-01-01,search,203.0.113.7,2001:db8::7,1.2.0.4,ann@example.com,{ms}"
        for story, ms in ("a5", "bx")
    ]
    path = write(
        tmp_path / "day=monday" / "a.csv", header, *lines, "u,c,noon,,203.0.113.7,,,ann@example.com,", "ann@example.com"
    )
    notes = newsrec.load(path, db=db, drop="Email").notes
    assert "not interpreted: Referrer, peer, app_version, day." in notes[1]
    assert "not stored: client_ip, email." in notes[2]
    newsrec.load(write(tmp_path / "b.csv", "user_id,plan,email", "u,digital,ann@example.com"), db=db)
    assert rows(db, "select extra::varchar, read_seconds from events") == [
        ("{Referrer=search, peer='[ip]', app_version=1.2.0.4, day=monday}", 0.005),
        ("{Referrer=search, peer='[ip]', app_version=1.2.0.4, day=monday, engaged_ms=x}", None),
    ]
    assert rows(db, "select extra::varchar from readers") == [("{plan=digital}",)]
    assert not re.search(rb"203\.0\.113|db8::|ann@", db.read_bytes())
    with pytest.raises(NewsrecError, match="No file has a column named 'phone'"):
        newsrec.load(path, db=db, drop="phone")


def test_a_cookie_belongs_to_the_latest_login_before_it_else_the_first_after(db, tmp_path):
    def load(name, *visits):
        lines = [f"{user},s{hour},2024-01-01 {hour:02}:00,{cookie}" for user, cookie, hour in visits]
        newsrec.load(write(tmp_path / name, f"{EVENTS},client_id", *lines), db=db)
        return rows(db, "select user_id, hour(linked_at) from events order by occurred_at")

    assert load("1.csv", ("", "tablet", 1), (-1, "tablet", 3), (0, "tablet", 5)) == [("tablet", None)] * 3
    assert load("2.csv", ("ann", "tablet", 2), ("bo", "tablet", 4)) == [
        ("ann", 2),
        *[("ann", None)] * 2,
        *[("bo", None)] * 2,
    ]
    newsrec.unload(2, db=db)
    assert rows(db, "select distinct user_id, linked_at from events") == [("tablet", None)]


def test_crawlers_are_bots_but_a_news_app_is_not(db):
    agents = {"bing": "Mozilla/5.0 (compatible; bingbot/2.0)", "app": "okhttp/4.12", "flagged": "Firefox", "ann": None}
    log = {"user_id": list(agents), "item_id": "a", "time": "2024-01-01", "userAgent": list(agents.values())}
    newsrec.load(pl.DataFrame(log | {"is_bot": [0, 0, 1, None]}), db=db)
    previewed = {"user_id": "bo", "item_id": "a", "time": [f"2024-01-0{day}" for day in (1, 2, 3)], "is_bot": [0, 1, 0]}
    newsrec.load(pl.DataFrame(previewed), db=db)
    assert rows(db, "select user_id from bots where is_crawler order by 1") == [("bing",), ("flagged",)]
    assert rows(db, "select reads from story_performance") == [(3,)]


def test_rows_with_no_reader_never_become_one_reader(db, tmp_path):
    lines = [f"{user},a,2024-01-01,{cookie}" for user, cookie in [("", ""), ("(not set)", ""), ("NULL", "c"), (0, "d")]]
    loaded = newsrec.load(write(tmp_path / "a.csv", f"{EVENTS},anonymous_id", *lines), db=db)
    assert rows(db, "select user_id from events") == [("c",), ("d",)]
    assert loaded.files["left_out"].item() == 2


def test_bots_are_counted(db):
    frame = pl.DataFrame(
        {"user_id": ["bot"] * 501 + ["keen"] * 500, "item_id": range(1001), "time": datetime(2024, 1, 1, 9)}
    )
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
