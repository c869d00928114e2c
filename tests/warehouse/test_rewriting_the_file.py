import duckdb
import pytest
from rows import at, insert

from newsrec.errors import NewsrecError
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.rewrite import rewrite

COMMENTS = """
    select table_name, column_name, comment from duckdb_columns() where not internal
    union select table_name, '', comment from duckdb_tables()
    union select view_name, '', comment from duckdb_views() where not internal
    order by all
"""


@pytest.fixture
def source(db):
    with open_warehouse(db) as opened:
        rows = [{"user_id": user, "article_id": "a", "occurred_at": at(days=1)} for user in ("stays", "leaves-q7x")]
        insert(opened, "raw_events", rows)
        opened.execute("create schema mine; create table mine.notes (answer integer, twice as (2 * answer))")
        opened.execute("insert into mine.notes values (42)")
        yield opened


def test_rewriting_in_place_drops_the_bytes_and_keeps_all_else(source, db):
    comments = source.rows(COMMENTS)
    db.chmod(0o600)
    rewrite(source, db, {"raw_events": "from raw_events where user_id = 'stays'"})
    assert list(db.parent.iterdir()) == [db]
    assert b"leaves-q7x" not in db.read_bytes()
    assert db.stat().st_mode & 0o777 == 0o600
    with open_warehouse(db) as again:
        assert again.rows("select user_id, answer from events, mine.notes") == [("stays", 42)]
        assert again.rows(COMMENTS) == comments
        assert again.value("select count(*) from view_catalog where origin != 'shipped'") == 0


def test_a_view_becomes_a_table_with_its_comments(source, tmp_path):
    comments = source.rows(COMMENTS)
    rewrite(source, tmp_path / "copy.duckdb", {"events": "from events"})
    with duckdb.connect(tmp_path / "copy.duckdb") as copy:
        assert copy.sql("select estimated_size from duckdb_tables() where table_name = 'events'").fetchall() == [(2,)]
        assert copy.sql(COMMENTS).fetchall() == comments


def test_a_table_of_another_schema_can_be_changed(source, db):
    rewrite(source, db, {("mine", "notes"): "select * replace (answer + 1 as answer) from mine.notes"})
    with open_warehouse(db) as again:
        assert again.rows("from mine.notes") == [(43, 86)]


def test_a_stored_view_reaches_no_other_file(db, tmp_path):
    (tmp_path / "private.txt").write_text("secret")
    with duckdb.connect(db) as con:
        con.execute(f"create view nosy as from read_text('{tmp_path / 'private.txt'}')")
    with open_warehouse(db) as opened, pytest.raises(NewsrecError, match="Permission"):
        rewrite(opened, tmp_path / "copy.duckdb", {"nosy": "from nosy"})
    assert not (tmp_path / "copy.duckdb").exists()


def test_a_failure_leaves_the_target_and_nothing_else(source, db):
    with pytest.raises(NewsrecError, match="unchanged"):
        rewrite(source, db, {"raw_events": "from raw_events where error('no')"})
    assert list(db.parent.iterdir()) == [db]
    with open_warehouse(db) as again:
        assert again.value("select count(*) from events") == 2
