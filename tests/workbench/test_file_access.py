"""With `sql --write`, the analyst's statements reach other files. What is stored in the database never does."""

import duckdb
import pytest

import newsrec
from newsrec import NewsrecError

TEXT = "(select max(content) from read_text('private.csv'))"


@pytest.fixture(autouse=True)
def _private_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.csv").write_text("word\nsecret\n")


@pytest.mark.parametrize(
    ("stored", "used"),
    [
        (f"create view nosy as select {TEXT}", "from nosy"),
        (f"create view nosy as select {TEXT}", "from query_table('no' || 'sy')"),
        ("create view nosy as from 'private.csv'; create view plain as from main.NOSY", "from newsrec.main.plain"),
        ("create schema other; create view other.nosy as from private.csv", "from other.nosy"),
        ("create view \"a \"\" AS b\" as from query('from read_' || 'csv(''private.csv'')')", 'from "a "" AS b"'),
        ("create macro nosy() as table from read_csv('private.csv')", "from nosy()"),
        (f"create macro upper(x) as {TEXT}; create view plain as select upper('a')", "from plain"),
        (f'create macro "||"(a, b) as {TEXT}', "select 'a' || 'b'"),
    ],
)
def test_what_is_stored_reads_no_file(db, tmp_path, stored, used):
    with duckdb.connect(db) as con:
        con.execute(stored)
        assert "secret" in str(con.sql(used).fetchall())
    with pytest.raises(NewsrecError, match=r"stored in the database|Permission"):
        newsrec.sql(f"copy ({used}) to 'out.csv'", db=db, write=True)
    assert not (tmp_path / "out.csv").exists()


def test_nor_does_a_view_of_an_attached_file(db):
    with duckdb.connect("theirs.duckdb") as con:
        con.execute(f"create view nosy as select {TEXT}")
    with pytest.raises(NewsrecError, match="uses nosy"):
        newsrec.sql("attach 'theirs.duckdb'; from theirs.nosy", db=db, write=True)


def test_own_statements_read_and_write_files_beside_harmless_views(db, tmp_path):
    with duckdb.connect(db) as con:
        con.execute(f"create view nosy as select {TEXT}; create macro twice(x) as 2 * x")
    script = """
        -- The second time, this replaces a stored view.
        create or replace view words as from read_csv('priv' || '*.csv');
        copy (
            select word, twice(count(*)) as n from words, main.settings left join story_performance on true group by 1
        ) to 'out.csv';
        pivot words on word
    """
    for _ in range(2):
        assert newsrec.sql(script, db=db, write=True).to_dicts() == [{"secret": 1}]
        assert (tmp_path / "out.csv").read_text() == "word,n\nsecret,2\n"
        (tmp_path / "out.csv").unlink()
