"""`newsrec sql` gives the rows that plain DuckDB gives, whatever task the file is set to."""

from graphlib import TopologicalSorter

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import newsrec
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import installed_views

SITE = Site(readers=8, stories=24, days=5)
LOGS = {"rating": lambda: SITE.ratings(60), "click": lambda: SITE.impressions(40, 4), "topn": lambda: SITE.events(90)}


def summary(con, name):
    """A query for a view's rows as text, and the sum of each column of fractions, whose last digits can vary."""
    relation = con.sql(f"from {name}")
    kinds = dict(zip(relation.columns, map(str, relation.types), strict=True))
    exact = [f'"{column}"' for column, kind in kinds.items() if "DOUBLE" not in kind and "FLOAT" not in kind]
    sums = [f'sum("{column}")::double' for column, kind in kinds.items() if kind in ("DOUBLE", "FLOAT")]
    return f"""
        select '{name}' as view, count(*) as n, bit_xor(hash(0, {", ".join(exact)}))::varchar as rows,
            [{", ".join(sums)}]::double[] as sums
        from {name}
    """


@pytest.mark.parametrize("task", LOGS)
def test_every_view(db, task):
    newsrec.load([SITE.stories(), LOGS[task]()], db=db)
    with open_warehouse(db, "read") as warehouse:
        views = installed_views(warehouse)
        assert warehouse.value("select task from settings") == task
    order = TopologicalSorter({name: view.inputs for name, view in views.items()}).static_order()
    with duckdb.connect(db, read_only=True) as con:
        queries = []
        for name in filter(views.__contains__, order):  # a table of each view's rows saves planning it again
            con.execute(f"create temp table {name} as from {name}")
            if task == "click" or (name.startswith("features_") and views[name].definition.serves(task)):
                queries.append(summary(con, name))  # every view once, and each task's features
        plain = pl.concat(pl.DataFrame(con.sql(query)) for query in queries)
    ours = newsrec.sql(" union all ".join(queries), db=db)
    assert_frame_equal(ours, plain, rel_tol=1e-4, abs_tol=1e-4)
    assert plain.filter(pl.col("view").str.starts_with("features_"))["n"].sum() > 0
