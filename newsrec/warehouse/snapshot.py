"""A read-only copy of the file as a scope sees it, for other processes to work on."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from newsrec.progress import step
from newsrec.warehouse.connection import literal, quoted
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.install import recorded_state
from newsrec.warehouse.scope import Scope

_COPY = '"newsrec/snapshot"'
# Each batch brings its own rows for these.
_PER_BATCH = {"task_lists", "task_offer", "predictions", "group_metrics"}


@contextmanager
def snapshot(scope: Scope, views: Iterable[str]) -> Iterator[Path]:
    """The copy's path. What the scope has replaced, and the cached inputs of `views` that no batch changes, are tables.

    It lies in the file's spill folder, the one other place that the connection may write, and goes with the block.
    """
    for name in _PER_BATCH:
        scope.restore(name)
    inputs = {name for view in views for name in scope.inputs_of(view)} & scope.views.keys()
    ready = scope.replaced | {
        name
        for name in inputs - _PER_BATCH
        if scope.views[name].definition.is_cached and not scope.inputs_of(name) & _PER_BATCH
    }
    spill = Path(scope.value("select current_setting('temp_directory')"))
    spill.mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix="snapshot-", dir=spill))
    try:
        folder.chmod(0o755)  # workers may run as another user
        with step("Writing a snapshot for the workers"):
            scope.materialise(*ready)
            _write(scope, folder / "snapshot.duckdb", ready & scope.views.keys())
        yield folder / "snapshot.duckdb"
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if not any(spill.iterdir()):
            spill.rmdir()


def _write(scope: Scope, path: Path, ready_views: set[str]) -> None:
    tables = scope.rows("""
        select table_name from duckdb_columns() semi join duckdb_tables() using (table_oid)
        where database_name = current_database() and schema_name = 'main'
        group by all having not bool_or(column_name = 'run_id')
    """)
    catalog = quoted(scope.value("select current_database()"))
    scope.execute(f"attach {literal(str(path))} as {_COPY}; copy from database {catalog} to {_COPY} (schema)")
    # A worker takes stored state that is ready as plain tables, and works out any other for itself.
    unready = {STORED_PREFIX + name for name in recorded_state(scope) - ready_views} | {"state_versions"}
    for name in {name for (name,) in tables} - unready:
        scope.execute(f"insert into {_COPY}.{quoted(name)} by name from {quoted(name)}")
    for name in ready_views:
        view, is_stored = f"{_COPY}.{quoted(name)}", scope.views[name].definition.is_stored
        rows = (
            f"view {view} as from {quoted(STORED_PREFIX + name)}"
            if is_stored
            else f"table {view} as from {quoted(name)}"
        )
        scope.execute(f"drop view {view}; create {rows}")
    scope.execute(f"delete from {_COPY}.view_catalog where view_name in (select unnest($1::varchar[]))", [*ready_views])
    scope.execute(f"detach {_COPY}")
