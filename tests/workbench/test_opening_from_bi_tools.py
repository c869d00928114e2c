"""Our files, opened by what BI tools embed. `.ci/run` shows how to install that in `.venv-bi`."""

import json
import os
import shutil
import subprocess
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from conftest import ROOT, skip_unless_in_ci

import newsrec
from newsrec.simulation import Site
from newsrec.state import refresh_if_stale
from newsrec.tasks import TASKS
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.settings import resolve
from newsrec.workbench.full_copy import DASHBOARDS

# Each view is copied into a temporary table of its name. That computes every column, and its readers then start there.
SELECT_ALL = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.4.")
con = duckdb.connect(sys.argv[1], read_only=True)
con.execute("set enable_progress_bar = false")
def count(name):
    try:
        return con.execute(f"create temp table {name} as from {name}").fetchone()[0]
    except duckdb.Error as error:
        return str(error)
print(json.dumps({name: count(name) for name in sys.argv[2:]}))
"""
REFLECT = """
import json, sys, sqlalchemy
engine = sqlalchemy.create_engine(f"duckdb:///{sys.argv[1]}", connect_args={"read_only": True})
inspector = sqlalchemy.inspect(engine)
def reflect(name):
    columns = [(str(column["type"]), column["comment"]) for column in inspector.get_columns(name)]
    return inspector.get_table_comment(name)["text"], columns
print(json.dumps({name: reflect(name) for name in inspector.get_table_names() if name in sys.argv[2:]}))
"""


@pytest.fixture(scope="module")
def outside():
    python = Path(os.environ.get("NEWSREC_BI_PYTHON", ROOT / ".venv-bi" / "bin" / "python"))
    if not python.exists():
        skip_unless_in_ci(f"no Python with DuckDB 1.4 at {python}; see .ci/run")

    def run(script, *args):
        result = subprocess.run([python, "-c", script, *args], capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture(scope="module")
def loaded(outside, _empty_file, tmp_path_factory):
    db = shutil.copy(_empty_file, tmp_path_factory.mktemp("loaded") / "loaded.duckdb")
    site = Site(readers=20, stories=60, days=8)
    newsrec.load([site.stories(), site.events(500), site.impressions(150, 5), site.ratings(200)], db=db)
    newsrec.compare("rating", db=db, models="mean")
    newsrec.compare("click", db=db, models="most_read")
    return db


@pytest.mark.parametrize("task", ["rating", "click", "topn"])
def test_duckdb_14_computes_every_view_of_every_task(outside, loaded, task):
    with open_warehouse(loaded) as warehouse:
        settings = resolve(warehouse, task)
        warehouse.execute("update settings set task = $1, test_from = $2", task, settings.test_from)
        refresh_if_stale(warehouse)
        views = installed_views(warehouse)
    order = TopologicalSorter({name: view.inputs for name, view in views.items()}).static_order()
    counts = outside(SELECT_ALL, loaded, *(name for name in order if name in views))
    assert {name: count for name, count in counts.items() if isinstance(count, str)} == {}
    assert all(counts[name] for name in views if name.startswith("features_") and views[name].definition.serves(task))


def test_the_leaderboard_has_each_tasks_main_metric(loaded):
    found = newsrec.sql("select distinct task, metric from leaderboard", db=loaded).rows()
    assert dict(found) == {name: TASKS[name].main_metric for name in ("rating", "click")}


@pytest.mark.parametrize("aggregates_only", [False, True])
def test_a_published_copy_opens_in_duckdb_14_and_reflects_in_sqlalchemy(outside, loaded, tmp_path, aggregates_only):
    copy = newsrec.publish(tmp_path / "bi.duckdb", db=loaded, aggregates_only=aggregates_only)
    tables = outside(REFLECT, copy, *DASHBOARDS)
    assert set(DASHBOARDS) - set(tables) == (
        {"reader_profiles", "latest_recommendations", "placement_days"} if aggregates_only else set()
    )
    for comment, columns in tables.values():
        assert comment
        assert all(kind != "NULL" and meaning for kind, meaning in columns)
    assert outside(SELECT_ALL, copy, *tables) == {
        name: newsrec.sql(f"from {name}", db=loaded).height for name in tables
    }
