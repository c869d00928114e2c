"""Reading the file without meeting stale state."""

from collections.abc import Iterator
from contextlib import contextmanager

from newsrec.paths import PathLike
from newsrec.state import refresh_if_stale
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.file import Warehouse, open_warehouse
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.lineage import relations_read
from newsrec.warehouse.own_views import helper_views
from newsrec.warehouse.seal import stale_inputs


@contextmanager
def open_fresh(db: PathLike, text: str | None = None) -> Iterator[Warehouse]:
    """The file, read-only. Stale state is refreshed first, unless the SQL in `text` does not need it."""
    with open_warehouse(db, "read") as warehouse:
        is_needed = text is None or _reads_stored_state(warehouse, text)
        if not (is_needed and "stale_inputs" in installed_views(warehouse) and stale_inputs(warehouse)):
            yield warehouse
            return
    with open_warehouse(db) as warehouse:
        refresh_if_stale(warehouse)
    with open_warehouse(db, "read") as warehouse:
        yield warehouse


def _reads_stored_state(db: Connection, text: str) -> bool:
    """Whether these SELECTs read a table of stored state, directly or not."""
    if not db.rows("from duckdb_tables() where table_name = 'view_catalog'"):
        return False  # a copy with aggregates only
    views = installed_views(db)
    waiting = [name.rpartition(".")[2] for name in relations_read(db, text, helper_views(db, views))]
    for name in waiting:
        waiting += [source for source in (views[name].inputs if name in views else ()) if source not in waiting]
    return any(name.removeprefix(STORED_PREFIX) in views for name in waiting if name.startswith(STORED_PREFIX))
