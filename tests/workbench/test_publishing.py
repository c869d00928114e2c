import subprocess
import sys

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rows import at, insert
from sites import load_site

import newsrec
from newsrec import NewsrecError
from newsrec.warehouse.definitions import shipped_definitions
from newsrec.warehouse.file import open_warehouse
from newsrec.workbench.full_copy import DASHBOARDS
from newsrec.workbench.published import ALLOWED

READERS = ["zq-reader-one", "9007199254740993", "U3794"]
DASHBOARD = """
import duckdb, sys
con = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
for _ in sys.stdin:
    print(con.execute("select sum(reads) from story_performance").fetchone()[0], flush=True)
"""


def read(db, *readers):
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_events", [{"user_id": u, "article_id": "a", "occurred_at": at()} for u in readers])


def everything_in(copy):
    """The bytes, and the rows of every table, since compression can hide text from a search of the bytes."""
    with duckdb.connect(copy, read_only=True) as con:
        tables = con.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall()
        rows = [con.sql(f"select t::varchar from {name} as t").fetchall() for (name,) in tables]
    return (copy.read_bytes() + str(rows).encode()).lower()


def names_in(copy, kind):
    return set(newsrec.sql(f"select {kind}_name from duckdb_{kind}s() where not internal", db=copy).to_series())


def test_a_copy_holds_the_public_names_as_tables_and_nothing_else(db, tmp_path):
    read(db, *READERS)
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db)
    assert names_in(copy, "table") == {*DASHBOARDS, *ALLOWED["always"].split(), "file_info"}
    assert names_in(copy, "view") == set()
    assert len(names_in(copy, "table")) + len(ALLOWED["if_any_rows"].split()) <= 70
    assert newsrec.sql("select count(*) from events", db=copy).item() == 3
    assert newsrec.sql("select published_at from file_info", db=db).item() is None
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bi.duckdb", "newsrec.duckdb"]
    with pytest.raises(NewsrecError, match="published copy"):
        newsrec.aliases_add("a", "b", db=copy)


def test_read_next_lists_are_copied_unless_their_page_is_no_story(db, tmp_path):
    read(db, "ann")
    lists = "select now(), now(), now(), unnest(['*', 'a', '/account']), 1, 'a', 0, '', false"
    newsrec.sql(f"insert into related_stories {lists}", db=db, write=True)
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db)
    assert sorted(newsrec.sql("from related_stories", db=copy)["page_article_id"]) == ["*", "a"]


def test_further_views_are_included_on_request_and_own_views_stay_if_they_work(db, caplog):
    own = """
        create view my_ranks as from features_ranks; create view my_urls as select url from raw_events;
        create schema mine; create view mine.reads as select count(*) from events; create view mine.urls as from my_urls
    """
    newsrec.sql(own, db=load_site(db), write=True)
    with caplog.at_level("INFO", "newsrec"):
        copy = newsrec.publish(db.with_name("bi.duckdb"), db=db, include="features_ranks,class_aliases")
    assert names_in(copy, "view") == {"my_ranks", "reads"}
    assert 'your view "main"."my_urls" is left out' in caplog.text
    for query in ("from my_ranks order by example_id", "from mine.reads", "from class_aliases"):
        assert_frame_equal(*(newsrec.sql(query, db=file) for file in (db, copy)))
    with pytest.raises(NewsrecError, match="no view or table to include named 'raw_events'"):
        newsrec.publish(copy, db=db, include="raw_events")


def test_a_readers_column_reaches_audience_days_only_if_it_is_kept(db, tmp_path):
    readers = pl.DataFrame(
        {"user_id": ["ann", "bob", "cy"], "plan": ["gold", "gold", "free"], "phone": ["hush", "2", "3"]}
    )
    newsrec.load([readers, readers.select("user_id", article_id=pl.lit("a"), timestamp=at())], db=db)
    for options, columns, rows in (
        ({"keep": "plan"}, "reader_plan, readers", [("free", 1), ("gold", 2)]),
        ({}, "readers", [(3,)]),
        ({"aggregates_only": True}, "readers", [(3,)]),
    ):
        copy = newsrec.publish(tmp_path / "bi.duckdb", db=db, **options)
        assert newsrec.sql(f"select {columns} from audience_days order by 1", db=copy).rows() == rows
        assert b"hush" not in everything_in(copy)


@pytest.mark.parametrize("read_only", [True, False])
def test_a_dashboard_keeps_the_old_copy_until_it_reconnects(db, tmp_path, read_only):
    read(db, "first")
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db)
    command = [sys.executable, "-c", DASHBOARD, copy, str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as dashboard:
        print(file=dashboard.stdin, flush=True)
        assert dashboard.stdout.readline() == "1\n"
        read(db, "second")
        newsrec.publish(copy, db=db)
        assert dashboard.communicate("\n")[0] == "1\n"
    assert newsrec.sql("select sum(reads) from story_performance", db=copy).item() == 2


def test_only_a_published_copy_is_ever_replaced(db, tmp_path):
    (tmp_path / "link.duckdb").symlink_to(db)
    (tmp_path / "other.duckdb").write_bytes(db.read_bytes())
    (tmp_path / "notes.csv").write_text("a\n1\n")
    for target in list(tmp_path.iterdir()):
        before = target.read_bytes()
        with pytest.raises(NewsrecError, match=r"is the working file|not a published copy"):
            newsrec.publish(target, db=db)
        assert target.read_bytes() == before
    with pytest.raises(NewsrecError, match="cannot be written"):
        newsrec.publish(tmp_path / "nowhere" / "bi.duckdb", db=db)


def test_aggregates_hold_no_reader_id_wherever_it_was_put(db, tmp_path):
    one, two, three = READERS
    log = tmp_path / f"{one}.csv"
    rows = [
        f"{user},a{day},2024-01-{day:02},{1 + day % 5},{three}|to {one}" for user in READERS for day in range(1, 29)
    ]
    log.write_text("\n".join(["user_id,article_id,timestamp,rating,classes", *rows, f"{two},a,never,3,x"]))
    newsrec.load(log, db=db)
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": "a1", "title": f"By {two}", "url": f"/a?u={one}"}])
    newsrec.compare("rating", db=db, models="mean")
    override = f"select *, '{one}' as who from ({shipped_definitions()['data_period'].sql})"
    newsrec.sql(
        f"update runs set notes = ['{one}']; update metrics set model = 'for {one}';"
        f"create table vip as select '{two}'; create or replace view data_period as {override}",
        db=db,
        write=True,
    )
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db, aggregates_only=True)

    found = everything_in(copy)
    assert [user for user in READERS if user.lower().encode() in found] == []
    assert newsrec.sql("select title, reads from story_performance where article_id = 'a1'", db=copy).rows() == [
        ("By [reader]", 3)
    ]
    with pytest.raises(NewsrecError, match="working file"):
        newsrec.views_list(db=copy)


def test_masking_spares_stories_sections_and_words_that_look_like_readers(db, tmp_path):
    read(db, "10000001", "sport", "desk17", "markets", "ann@example.com")
    stories = [
        ("10000001", "Sport and transport: story 10000001", "sport"),
        ("x-desk170", "Markets at desk17", "desk17"),
        ("/for/ann@example.com", "Hello, Ann@example.com!", "city"),
    ]
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", pl.DataFrame(stories, ["article_id", "title", "section"], orient="row"))
        insert(warehouse, "raw_events", [{"user_id": "u", "article_id": "10000001", "occurred_at": at()}])
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db, aggregates_only=True)
    kept = newsrec.sql("select article_id, title, section from story_performance where title is not null", db=copy)
    assert set(kept.rows()) == {*stories[:2], ("/for/[reader]", "Hello, [reader]!", "city")}
    assert newsrec.sql("select class from daily_class_trends", db=copy).item() == "sport"


@pytest.mark.parametrize(
    "change",
    [
        "create or replace view story_performance as select list(user_id) as reads from events",
        "create or replace view events as select * replace (user_id as article_id) from ({events})",
        "create macro count_if(x) as 0; create macro min(x) as null",
        "comment on view story_days is 'by ann'; comment on column metrics.n is 'by ann'",
        "drop table runs; create view runs as select 1 as run_id, user_id as kind from events",
        "alter table metrics add column who varchar default 'by ann'",
    ],
)
def test_aggregates_trust_nothing_but_the_tables_rows(db, tmp_path, change):
    read(db, "ann", "bob")
    before = newsrec.publish(tmp_path / "before.duckdb", db=db, aggregates_only=True)
    with duckdb.connect(db) as con:
        con.execute(change.format(events=shipped_definitions()["events"].sql))
    after = newsrec.publish(tmp_path / "after.duckdb", db=db, aggregates_only=True)
    columns = "select table_name, column_name, comment from duckdb_columns() where not internal"
    for query in [*(f"from {name}" for name in ALLOWED["aggregates"]), columns]:
        assert_frame_equal(*(newsrec.sql(f"{query} order by all", db=copy) for copy in (before, after)))
    assert b"by ann" not in everything_in(after)


def test_aggregates_refuse_a_view_in_a_tables_place(db, tmp_path):
    with duckdb.connect(db) as con:
        con.execute("alter table raw_events rename to old; create view raw_events as from old")
    with pytest.raises(NewsrecError, match="raw_events is no longer a table"):
        newsrec.publish(tmp_path / "bi.duckdb", db=db, aggregates_only=True)


def test_a_stored_view_reads_no_other_file(db, tmp_path):
    (tmp_path / "private.txt").write_text("secret")
    with duckdb.connect(db) as con:
        con.execute(f"create or replace view data_quality as from read_text('{tmp_path / 'private.txt'}')")
    with pytest.raises(NewsrecError, match="the view data_quality fails"):
        newsrec.publish(tmp_path / "bi.duckdb", db=db)
    assert b"secret" not in everything_in(newsrec.publish(tmp_path / "bi.duckdb", db=db, aggregates_only=True))


def test_a_full_copy_holds_no_evidence_and_only_the_columns_that_are_named(db, tmp_path):
    read(db, "ann", "bob")
    newsrec.sql(
        """
        update raw_events set page = 'hush', url = '/a?token=hush', extra = map {'plan': 'gold', 'email': 'hush'};
        update raw_events set is_current = false, article_id = 'hush' where user_id = 'bob';
        insert into raw_readers (row_id, source_id, line, user_id, extra)
        values (1, 1, 1, 'ann', map {'phone': 'hush'});
        insert into raw_articles (row_id, source_id, line, is_current, is_listed, article_id, title, extra)
        values (1, 1, 1, false, false, null, 'hush', null), (2, 1, 2, true, true, 'a', 'A', map {'desk': 'city'});
        insert into rejected_rows values (1, 'log.csv', 1, 'hush', 'hush');
        insert into sources (source_id, path, layout, kind, loaded_at, notes)
        values (1, 'x', 'x', 'x', now(), ['hush']);
        insert into recommendations (made_at, user_id, rank, article_id, score, reason, is_fallback)
        values (now(), 'ann', 1, 'hush', 0, '', false);
        insert into forgotten_readers values ('hush', 'hush');
        create table mine as select 42 as answer
        """,
        db=db,
        write=True,
    )
    for keep, extra in ((None, None), ("plan", "{plan=gold}")):
        copy = newsrec.publish(tmp_path / "bi.duckdb", db=db, keep=keep)
        assert b"hush" not in everything_in(copy)
        query = "select e.extra::varchar, a.extra['desk'], answer from events as e, articles as a, mine"
        assert newsrec.sql(query, db=copy).rows() == [(extra, "city", 42)]
    with pytest.raises(NewsrecError, match="Did you mean 'plan'"):
        newsrec.publish(copy, db=db, keep="plam")
