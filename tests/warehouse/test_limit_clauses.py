"""DuckDB 2.0 drops a LIMIT above some joins to an empty table, so each task's views are tried on several loads."""

import duckdb
import pytest

import newsrec
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import installed_views

SITE = Site(readers=8, stories=30, days=4)
LOADS = {
    "stories": lambda: [SITE.stories()],
    "events": lambda: [SITE.events(80)],
    "ratings": lambda: [SITE.ratings(60)],
    "impressions": lambda: [SITE.impressions(30, 4)],
    "all": lambda: [SITE.stories(), SITE.events(80), SITE.ratings(60), SITE.impressions(30, 4)],
}


@pytest.mark.parametrize("loaded", LOADS)
def test_every_view_honours_limit_in_plain_duckdb(db, loaded):
    newsrec.load(LOADS[loaded](), db=db, simulated=True)
    with open_warehouse(db, "read") as warehouse:
        task = warehouse.value("select task from settings")
        views = [name for name, view in installed_views(warehouse).items() if view.definition.serves(task)]
    with duckdb.connect(db, read_only=True) as con:
        assert [view for view in views if len(con.sql(f"from {view} limit 1").fetchall()) > 1] == []
