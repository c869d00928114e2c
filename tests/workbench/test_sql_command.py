import csv
import io
import json
import subprocess
import sys

import polars as pl
import pytest
from conftest import ROOT

import newsrec
from newsrec import NewsrecError
from newsrec.commands import _formats
from newsrec.commands._formats import render


def text(frame, format, exact=True, width=10_000):
    return "".join(render(frame, format, exact=exact, width=width))


@pytest.mark.parametrize(
    "query",
    [
        "delete from class_aliases",
        "select 1; drop view examples",
        "copy (select 1) to '{file}'",
        "explain analyze copy (select 1) to '{file}'",
        "export database '{file}.d'",
        "attach '{file}.duckdb' as other (read_write)",
    ],
)
def test_without_write_nothing_changes(db, tmp_path, query):
    file = tmp_path / "precious.csv"
    file.write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(NewsrecError, match="--write"):
        newsrec.sql(query.format(file=file), db=db)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_write_happens_once_and_whole_or_not_at_all(db):
    add = "insert into class_aliases values ('qq', 'q') returning alias"
    with pytest.raises(NewsrecError, match="nowhere"):
        newsrec.sql(f"{add}; from nowhere", db=db, write=True)
    assert newsrec.sql(add, db=db, write=True).rows() == [("qq",)]
    assert newsrec.sql("select count(*) from class_aliases where alias = 'qq'", db=db).item() == 1


def test_a_write_brings_view_versions_up_to_date(db):
    version = "select version from view_catalog where view_name = 'article_classes'"
    before = newsrec.sql(version, db=db).item()
    newsrec.sql("insert into class_aliases values ('qq', 'q')", db=db, write=True)
    assert newsrec.sql(version, db=db).item() != before


def test_json_keeps_each_type(db):
    query = """
        select date '2024-01-02' as day, timestamp '2024-01-02 03:04:05' as moment, 1.50 as price, sum(2) as total,
            'nan'::double as nan, [1, 'inf'::double] as list, map {7: 'NaN'} as map, '{"a": [1]}'::json as json,
            '{"a": 1}' as text, interval 3 day as span, null as nothing, 1 as twice, 2 as twice,
            -9223372036854775807 as id
    """
    assert json.loads(text(newsrec.sql(query, db=db, tag_json=True), "json")) == [
        {"day": "2024-01-02", "moment": "2024-01-02T03:04:05", "price": 1.5, "total": 2, "nan": None}
        | {"list": [1, None], "map": {"7": "NaN"}, "json": {"a": [1]}, "text": '{"a": 1}', "span": "3 days"}
        | {"nothing": None, "twice": 1, "twice_1": 2, "id": -9223372036854775807}
    ]
    assert json.loads(text(newsrec.sql("from runs", db=db), "json")) == []


def test_csv_holds_no_live_formula_and_leaves_numbers_alone():
    live, plain = ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\t1", "-1\n=2"], ["-123", "-1.5e3", "a=b", 'x,"y"\nz']
    frame = pl.DataFrame({"=head": live + plain, "n": -1.5})
    header, *rows = csv.reader(io.StringIO(text(frame, "csv")))
    assert header == ["'=head", "n"]
    assert rows == [[cell, "-1.5"] for cell in ["'" + cell for cell in live] + plain]


def test_a_table_wraps_and_never_cuts():
    words = [f"word{i}" for i in range(100)]
    table = text(pl.DataFrame({"n": range(300), "title": " ".join(words) + "\x1b[2J"}), "table", width=60)
    assert max(map(len, table.splitlines())) <= 60
    assert all(table.split().count(word) == 300 for word in words[:-1])
    assert "\x1b" not in table


@pytest.mark.parametrize("format", ["table", "csv", "json"])
@pytest.mark.parametrize("rows", [0, 4, 5])
def test_rows_read_in_slices_give_the_same_text(monkeypatch, format, rows):
    frame = pl.DataFrame({"text": ["a", None, "=b", "two\nlines", "the widest"], "n": [1.5, 2, None, 4, 5e3]})[:rows]
    whole = "".join(render(frame, format, exact=False, width=80))
    monkeypatch.setattr(_formats, "_ROWS_AT_ONCE", 2)
    assert "".join(render(frame.lazy(), format, exact=False, width=80)) == whole


def test_a_table_rounds_only_when_allowed_and_never_to_zero():
    frame = pl.DataFrame({"x": [0.123456789, 1.5e-9]})
    assert text(frame, "table", exact=False).split()[2:] == ["0.1235", "1.5e-09"]
    assert text(frame, "table").split()[2:] == ["0.123456789", "1.5e-09"]


def test_the_query_comes_from_a_file_or_stdin_and_goes_to_parquet(db, cli, tmp_path):
    (tmp_path / "my query.sql").write_bytes("\ufeff-- é\r\nselect 'é' as a;\r\n".encode())
    assert cli("sql", "my query.sql", "--format", "csv").stdout == "a\né\n"
    assert cli("sql", "-o", "out.parquet", stdin="select 2 as b").returncode == 0
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [(2,)]
    assert "database itself" in cli("sql", "select 1", "-o", db, "--format", "csv").stderr


def test_a_query_may_start_with_a_comment_but_a_mistyped_option_is_refused(db, cli):
    assert cli("sql", "--n=1, -o from a.sql\nselect 1 as n -- b.sql", "--format", "csv").stdout == "n\n1\n"
    assert "No such option: --wirte" in cli("sql", "--wirte", "select 1").stderr


def test_a_closed_pipe_is_quiet(db):
    command = [sys.executable, ROOT / "cli.py", "sql", "from range(300000)", "--format", "csv", "--db", db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
