import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import traceback
from contextlib import closing
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import duckdb
import pyarrow as pa
import pytest
from conftest import skip_unless_in_ci

import newsrec
from newsrec import NewsrecError
from newsrec.sources.databases import cursors

PASSWORD = "zebra@quilt/93"
VIEWS = "select visitor, story as article_id, seen_at as timestamp, ip_address, referrer from views"
MAP = {"user_id": "visitor"}
TABLE = "create table views (visitor text, story bigint, seen_at timestamp, ip_address text, referrer text)"
ROWS = """insert into views values
    ('007', 9007199254740993, '2024-05-01 08:00:00', '192.0.2.1', 'mail'),
    ('zoë', 2, '2024-05-01 09:00:00', '192.0.2.2', null),
    ('zoë', 3, '2024-05-01 09:30:00', '192.0.2.2', '50%')
"""


@pytest.fixture(scope="module")
def server():
    """The port of a PostgreSQL on loopback, whose user `analyst` may write."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if not programs:
        skip_unless_in_ci("PostgreSQL is not installed")
    owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        Path(folder, "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, owner)

        def run(program, *args):
            command = [Path(programs).with_name(program), "-D", "data", *args]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "analyst", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        options = f"-h 127.0.0.1 -p {port} -k '' -F -c timezone=Asia/Tokyo -c datestyle=German"
        run("pg_ctl", "-l", "log", "-o", options, "start")
        yield port
        run("pg_ctl", "-m", "immediate", "stop")


def address(port, password=quote(PASSWORD, safe="")):  # noqa: B008
    return f"postgresql://analyst:{password}@127.0.0.1:{port}/postgres"


class Source:
    def __init__(self, name, connect):
        self.name, self.connect = name, connect
        self.run("drop table if exists views", TABLE, ROWS)

    def run(self, *statements):
        with closing(self.connect()) as con:
            for statement in statements:
                cursor = con.execute(statement)
            return cursor.fetchall() if cursor.description else None


@pytest.fixture
def postgres(server):
    import psycopg

    return Source(address(server), lambda: psycopg.connect(address(server), autocommit=True))


@pytest.fixture(params=["duckdb", "sqlite", "postgres"])
def source(request, tmp_path):
    path = tmp_path / "ware house#1.test"
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    if request.param == "sqlite":
        return Source(path, lambda: sqlite3.connect(path, isolation_level=None))
    return Source(path, lambda: duckdb.connect(path))


def rows(db, query):
    with duckdb.connect(db, read_only=True) as con:
        return con.sql(query).fetchall()


def test_a_query_is_read_as_a_file_is_and_a_repeat_adds_only_what_is_new(source, db, monkeypatch):
    monkeypatch.setattr(cursors, "BATCH_ROWS", 2)
    newsrec.load(source.name, query=f"-- all of them\n{VIEWS};", map=MAP, timezone="Europe/Berlin", db=db)
    assert rows(db, "select user_id, article_id, occurred_at, extra['referrer'] from events order by 3") == [
        ("007", "9007199254740993", datetime(2024, 5, 1, 6), "mail"),
        ("zoë", "2", datetime(2024, 5, 1, 7), None),
        ("zoë", "3", datetime(2024, 5, 1, 7, 30), "50%"),
    ]
    assert b"192.0.2" not in db.read_bytes()

    source.run("insert into views values ('bo', 2, '2024-05-01 10:00:00', null, null)")
    again = newsrec.load(source.name, query=[f"{VIEWS} order by 3 desc", f"{VIEWS} where visitor like 'x%'"], db=db)
    assert again.files.select("new", "unchanged").rows() == [(1, 3), (0, 0)]


def test_no_query_changes_the_source_and_a_bad_one_leaves_no_file(source, tmp_path):
    copy, db = tmp_path / "copy", tmp_path / "new.duckdb"
    for query in (
        "delete from views",
        "delete from views returning *",
        "with gone as (delete from views returning *) select * from gone",
        f"{VIEWS}; commit; drop table views",
        f"copy views to '{copy}'",
        f"attach '{copy}' as other",
        f"vacuum into '{copy}'",
        "select * into other from views",
        "select * from missing",
        "selec 1",
    ):
        with pytest.raises(NewsrecError, match="The query failed in"):
            newsrec.load(source.name, query=query, db=db)
    assert source.run("select count(*) from views") == [(3,)]
    assert not copy.exists() and not db.exists()


def test_a_query_that_fails_after_some_batches_stores_nothing(postgres, db, monkeypatch):
    monkeypatch.setattr(cursors, "BATCH_ROWS", 2)
    with pytest.raises(NewsrecError, match="division by zero"):
        newsrec.load(
            postgres.name, query="select n as user_id, 9 / (9 - n) as item_id from generate_series(1, 9) n", db=db
        )
    assert rows(db, "from sources") == []


def test_a_function_cannot_write_to_postgres(postgres, db):
    postgres.run("create function wipe() returns int as 'delete from views; select 1' language sql")
    for query in ("select wipe()", "select set_config('transaction_read_only', 'off', true), wipe()"):
        with pytest.raises(NewsrecError, match=r"read-only|read-write"):
            newsrec.load(postgres.name, query=query, db=db)


def test_postgres_types_keep_their_meaning(postgres, db):
    query = """
        select 1::numeric as id, 'Hi' as title, array['a,b', 'c'] as tags, true as is_hidden, 1 as n, 2 as n,
            timestamptz '2024-05-01 08:00:00.5+02' as published_at, '{"desk": "city"}'::jsonb as more,
            interval '1 hour' as span, row(1, 'a') as pair
    """
    newsrec.load(postgres.name, query=query, map={"section": "more.desk"}, db=db)
    assert rows(db, "select article_id, tags, is_hidden, published_at, section, extra['span'] from raw_articles") == [
        ("1", ["a,b", "c"], True, datetime(2024, 5, 1, 6, 0, 0, 500000), "city", "01:00:00")
    ]
    with pytest.raises(NewsrecError, match="more than one dimension"):
        newsrec.load(postgres.name, query="select 1 as id, array[[1, 2], [3, 4]] as tags", db=db)


def test_the_password_is_not_printed_or_stored(postgres, cli, tmp_path):
    done = cli("load", postgres.name, "--query", VIEWS, "--map", "user_id=visitor")
    assert done.returncode == 0 and "postgresql/127.0.0.1" in done.stdout
    assert "zebra" not in done.stdout + done.stderr
    assert b"zebra" not in (tmp_path / "newsrec.duckdb").read_bytes()
    assert "zebra" not in str(rows(tmp_path / "newsrec.duckdb", "from sources"))


@pytest.mark.parametrize(
    ("form", "query", "message"),
    [
        ("postgresql://analyst:zebra@127.0.0.1:{}/postgres", VIEWS, "Cannot connect .* password authentication failed"),
        ("postgres://127.0.0.1:{}/postgres?user=analyst&password=zebra", VIEWS, "password authentication failed"),
        ("postgresql://analyst:x@zebra@127.0.0.1:{}/postgres", VIEWS, "cannot be read"),
        ("postgresql://analyst:1/zebra@127.0.0.1:{}/postgres", VIEWS, "cannot be read"),
        ("postgresql://analyst:zebra%zz@127.0.0.1:{}/postgres", VIEWS, "cannot be read"),
        ("host=127.0.0.1 port={} password=zebra", VIEWS, "written as postgresql://"),
        ("mysql://analyst:zebra@127.0.0.1:{}/site", VIEWS, "written as postgresql://"),
        ("postgresql://analyst:zebra@127.0.0.1:{}/postgres", None, "--query"),
    ],
)
def test_a_refusal_is_one_message_without_the_password(server, tmp_path, form, query, message):
    with pytest.raises(NewsrecError, match=message) as caught:
        newsrec.load(form.format(server), query=query, db=tmp_path / "new.duckdb")
    assert "zebra" not in "".join(traceback.format_exception(caught.value)) and "\n" not in str(caught.value)
    assert caught.value.__context__ is None and not (tmp_path / "new.duckdb").exists()


def test_databases_and_queries_need_each_other(tmp_path, db):
    (tmp_path / "views.csv").write_text("user_id,article_id\nann,1\n")
    with pytest.raises(NewsrecError, match="--query needs a DuckDB"):
        newsrec.load(tmp_path / "views.csv", query=VIEWS, db=db)
    with pytest.raises(NewsrecError, match=r"is DuckDB\. Say which rows"):
        newsrec.load(db, db=tmp_path / "new.duckdb")


def test_relations_and_arrow_tables_load_whatever_their_types(db):
    with duckdb.connect() as con:
        relation = con.sql("""
            select 'ann' as user_id, 18446744073709551615::hugeint as article_id, 1 as n, 2 as n,
                timestamptz '2024-05-01 08:00+02' as timestamp, interval 3 second as wait, map {'a': 'b'} as more
        """)
        table = pa.table({"user_id": ["bo"], "article_id": [2], "timestamp": [datetime(2024, 5, 1, 7)]})
        newsrec.load([relation, table], db=db)
        assert newsrec.load(table.to_reader(), db=db).files["unchanged"].to_list() == [1]
        with pytest.raises(NewsrecError, match=r"cannot be read.*no such luck"):
            newsrec.load(con.sql("select error('no such luck') as user_id from range(2)"), db=db)
    found = "select user_id, article_id, hour(occurred_at), extra['wait'], extra['more'] from events order by 1"
    assert rows(db, found) == [("ann", "18446744073709551615", 6, "00:00:03", '{"a":"b"}'), ("bo", "2", 7, None, None)]
