import subprocess
import sys
from collections import Counter

import duckdb
import pytest

import newsrec
from docs.make_data_dictionary import PAGE, dictionary
from newsrec import NewsrecError
from newsrec.warehouse.definitions import shipped_definitions, view_files
from newsrec.warehouse.file import FORMAT_VERSION, open_warehouse
from newsrec.warehouse.install import installed_views


def test_each_sql_file_is_one_versioned_view(warehouse):
    files = Counter(list(view_files()))
    in_file = Counter(name for (name,) in warehouse.rows("select view_name from duckdb_views() where not internal"))
    versions = Counter(name for (name,) in warehouse.rows("select view_name from view_versions"))
    assert files == in_file == versions


def test_a_view_is_recorded_with_what_it_reads(warehouse):
    views = installed_views(warehouse)
    assert views["impressions"].inputs == ("raw_impressions",)
    assert {"settings", "logged_facts"} <= set(views["facts"].inputs)
    assert "runs" not in views["article_tokens"].inputs  # it has a CTE of that name


def test_every_table_view_and_column_has_a_comment(warehouse):
    bare = """
        select table_name || '.' || column_name from duckdb_columns() where not internal and comment is null
        union all select table_name from duckdb_tables() where comment is null
    """
    assert warehouse.rows(bare) == []
    assert [name for name, view in shipped_definitions().items() if not view.header] == []


def test_no_header_comments_on_a_column_that_is_gone(warehouse):
    columns = set(warehouse.rows("select table_name, column_name from duckdb_columns()"))
    commented = {(name, column) for name, view in shipped_definitions().items() for column in view.column_comments}
    assert commented - columns == set()


def test_the_data_dictionary_is_up_to_date(warehouse):
    is_current = PAGE.read_text(encoding="utf-8") == dictionary(warehouse)
    assert is_current, "run `python -m docs.make_data_dictionary`"


def test_opening_a_current_file_changes_nothing(db):
    before = db.read_bytes()
    with open_warehouse(db):
        pass
    assert db.read_bytes() == before


@pytest.mark.parametrize("mode", ["read", "write"])
def test_a_newer_format_is_refused_untouched(db, mode):
    with duckdb.connect(db) as other:
        other.execute("update file_info set format_version = $1, release = 'later'", [FORMAT_VERSION + 1])
    before = db.read_bytes()
    with pytest.raises(NewsrecError, match="from a newer newsrec"), open_warehouse(db, mode):
        pass
    assert db.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "log.csv").write_text("a,b\n1,2\n")
    with duckdb.connect(tmp_path / "theirs.duckdb") as other:
        other.execute("create table theirs (a integer)")
    for file in list(tmp_path.iterdir()):
        before = file.read_bytes()
        with (
            pytest.raises(NewsrecError, match=r"not a newsrec database|cannot be opened"),
            open_warehouse(file, "create"),
        ):
            pass
        assert file.read_bytes() == before


def test_a_program_that_holds_the_file_is_named_with_the_way_out(db, monkeypatch):
    monkeypatch.setenv("NEWSREC_WAIT", "0.2")
    hold = "import duckdb, sys; con = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", hold, db], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(NewsrecError, match=rf"PID {holder.pid}.*newsrec publish"):
            newsrec.aliases_add("a", "b", db=db)
