"""The seal spares a command the checksums, and never outlives a change."""

import shutil
import subprocess
import sys

import duckdb
import pytest

import newsrec
from newsrec.simulation import Site
from newsrec.state import kept_fresh
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.seal import is_sealed, stale_inputs
from newsrec.warehouse.stored import data_version

EDIT = "update raw_ratings set article_id = 'other' where row_id = 1"


@pytest.fixture
def loaded(db):
    newsrec.load(Site(readers=5, stories=20, days=3).ratings(visits=40), db=db)
    return db


def standing(db, mode="read"):
    with open_warehouse(db, mode) as warehouse:
        return is_sealed(warehouse), stale_inputs(warehouse), data_version(warehouse)


def test_it_lasts_through_reading_and_through_storing_results_but_not_through_a_copy(loaded, tmp_path):
    sealed = standing(loaded)
    assert sealed[:2] == (True, [])
    duckdb.connect(loaded).close()
    assert standing(loaded, "write") == standing(loaded) == sealed
    copy = shutil.copy(loaded, tmp_path / "copy.duckdb")
    assert standing(copy) == (False, *sealed[1:])
    with open_warehouse(copy) as warehouse, kept_fresh(warehouse):
        warehouse.execute("create table results as select 1")
    assert standing(copy) == sealed


@pytest.mark.parametrize("ending", ["con.close()", "os._exit(0)"])  # the second leaves the edit in the write-ahead log
def test_another_programs_edit_breaks_it(loaded, ending):
    version = standing(loaded)[2]
    program = f"import duckdb, os, sys; con = duckdb.connect(sys.argv[1]); con.execute(sys.argv[2]); {ending}"
    subprocess.run([sys.executable, "-c", program, loaded, EDIT], check=True)
    edited = standing(loaded)
    assert edited[:2] == (False, ["raw_ratings"])
    assert edited[2] != version
    newsrec.views_refresh(db=loaded)
    assert standing(loaded) == (True, [], edited[2])


def test_an_edit_on_the_same_connection_breaks_it(loaded):
    with open_warehouse(loaded) as warehouse:
        warehouse.execute(EDIT)
        assert stale_inputs(warehouse) == ["raw_ratings"]
