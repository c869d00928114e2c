"""Rows in, rows out, for one view: its direct inputs are stood in for, so nothing beneath them takes part."""

import polars as pl
import pytest

from newsrec.warehouse.install import installed_views


def table(columns, *rows):
    """Rows under column names that are separated by spaces. The view's other columns are null."""
    return pl.DataFrame(rows, columns.split(), orient="row", infer_schema_length=None)


def computed(db, view, **given):
    """The view's rows. A direct input that is not given is empty, except `settings`."""
    inputs = installed_views(db)[view].inputs
    assert given.keys() <= set(inputs), f"{view} reads only {inputs}"
    with db.transaction(keep=False):
        for name in {*inputs} - ({"settings"} - given.keys()):
            db.execute(f"create temp table {name} as from {name} limit 0")
            if name in given:
                db.append(name, given[name])
        return db.frame(f"from {view} order by example_id")


def expect(found, **columns):
    """Every feature column must be named, so that a new one cannot go untested."""
    assert set(found.columns) - {"example_id"} == set(columns)
    for name, values in columns.items():
        assert found[name].to_list() == [v if v is None else pytest.approx(v, rel=1e-5, abs=2e-5) for v in values], name
