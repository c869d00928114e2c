import subprocess
import sys

import pytest
from polars.testing import assert_frame_equal
from rows import at, insert
from sites import load_site

import newsrec
from newsrec import NewsrecError
from newsrec.limits import Limits
from newsrec.warehouse.definitions import shipped_definitions
from newsrec.warehouse.file import open_warehouse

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


def test_dashboards_become_tables_and_feature_views_do_not(db, tmp_path):
    read(db, *READERS)
    newsrec.sql("insert into forgotten_readers values ('salt', 'hash')", db=db, write=True)
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=db)
    tables = set(newsrec.sql("select table_name from duckdb_tables()", db=copy).to_series())
    assert {"story_performance", "reader_profiles", "articles", "data_period"} <= tables
    assert not [name for name in tables if name.startswith("features_")]
    assert newsrec.sql("select count(*) from events", db=copy).item() == 3
    assert newsrec.sql("from forgotten_readers", db=copy).is_empty()
    assert newsrec.sql("select published_at from file_info", db=db).item() is None
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bi.duckdb", "newsrec.duckdb"]
    with pytest.raises(NewsrecError, match="published copy"):
        newsrec.aliases_add("a", "b", db=copy)


@pytest.mark.parametrize(("batch_rows", "is_table"), [(10**6, True), (100, False)])
def test_what_features_read_is_stored_if_it_is_small_and_gives_the_same_rows(db, monkeypatch, batch_rows, is_table):
    monkeypatch.setattr(Limits, "batch_rows", batch_rows)
    copy = newsrec.publish(db.with_name("bi.duckdb"), db=load_site(db))
    assert ("examples" in newsrec.sql("select table_name from duckdb_tables()", db=copy).to_series()) == is_table
    assert_frame_equal(*(newsrec.sql("from features_ranks order by example_id", db=file) for file in (db, copy)))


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
    rows = [f"{user},a{day},2024-01-{day:02},{1 + day % 5},{three}" for user in READERS for day in range(1, 29)]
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

    # Compression can hide text from a search of the bytes, so the rows are searched too.
    tables = newsrec.sql("show tables", db=copy).to_series()
    everything = newsrec.sql(" union all ".join(f"select t::varchar from {name} as t" for name in tables), db=copy)
    found = (copy.read_bytes() + everything.write_csv().encode()).lower()
    assert [user for user in READERS if user.lower().encode() in found] == []
    assert newsrec.sql("select title, reads from story_performance where article_id = 'a1'", db=copy).rows() == [
        ("By [reader]", 3)
    ]
    with pytest.raises(NewsrecError, match="aggregates only"):
        newsrec.views_list(db=copy)
