"""`publish`: a copy of the file for BI tools, so that they never lock the working file."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from newsrec.errors import NewsrecError
from newsrec.names import Names, split_names
from newsrec.paths import DEFAULT_DB, PathLike, is_same_file
from newsrec.progress import log, step
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import CONFIG, open_warehouse
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.outputs import check_output
from newsrec.warehouse.rewrite import swapping_database
from newsrec.warehouse.scope import Scope
from newsrec.workbench.aggregates_copy import AGGREGATES, write_aggregates
from newsrec.workbench.fresh_reading import open_fresh
from newsrec.workbench.full_copy import write_full_copy
from newsrec.workbench.superset import check_bundle, write_bundle


def publish(
    file: PathLike,
    *,
    aggregates_only: bool = False,
    keep: Names = None,
    include: Names = None,
    superset: PathLike | None = None,
    db: PathLike = DEFAULT_DB,
) -> Path:
    """Write a copy with the dashboards, clean views and results as tables, and swap it in whole for any earlier one.

    It holds no logged URL and no page that is not a story. Of the other columns of logs and reader lists, it holds
    only those in `keep`. `include` names further views to copy, such as feature views. With `aggregates_only`, it holds
    just the dashboards and metrics that name no reader. `superset` names a zip to write: a dashboard on this copy.
    """
    target, kept, included = Path(file), split_names(keep), [name.lower() for name in split_names(include)]
    if (kept or included) and aggregates_only:
        raise NewsrecError("A copy with aggregates only holds no row of a log, so leave out --keep and --include.")
    if is_same_file(target, db):
        raise NewsrecError(f"{target} is the working file. Publish to another name, such as dashboards.duckdb.")
    check_output(target, db)
    if superset:
        check_bundle(Path(superset), target, db)
    if target.exists() and not _is_replaceable(target):
        raise NewsrecError(f"{target} is not a published copy, so it is left alone. Choose another name, or delete it.")
    with open_warehouse(db, "read") if aggregates_only else open_fresh(db) as warehouse:
        if warehouse.value("select published_at from file_info"):
            raise NewsrecError(f"{db} is itself a published copy. Name the working file with --db.")
        is_simulated = warehouse.value("select exists (from sources where is_simulated)")
        if aggregates_only:
            _note_overrides(warehouse)
    with step("Publishing"), swapping_database(target) as copy:
        if aggregates_only:
            write_aggregates(Path(db), copy)
        else:
            write_full_copy(Path(db), copy, kept, included)
        if superset:
            write_bundle(Path(superset), copy, target, is_simulated=is_simulated)
    return target


def _note_overrides(warehouse: Connection) -> None:
    with Scope(warehouse) as scope:
        used = {*AGGREGATES, *(source for name in AGGREGATES for source in scope.inputs_of(name))}
    for name, view in sorted(installed_views(warehouse).items()):
        if name in used and view.definition.origin == "override":
            log.info("Note: this copy uses the shipped %s, as your override of it might name readers.", name)


def _is_replaceable(target: Path) -> bool:
    with suppress(duckdb.Error):
        return target.is_file() and (target.stat().st_size == 0 or _is_published(target))
    # A dashboard that has the file open for writing locks us out of it, but not out of a snapshot.
    with suppress(duckdb.Error, OSError), TemporaryDirectory() as folder:
        return _is_published(Path(shutil.copy(target, Path(folder) / "snapshot.duckdb")))
    return False


def _is_published(path: Path) -> bool:
    # Not `connect`, which would wait for a dashboard to let go.
    with duckdb.connect(f"duckdb:{path.resolve()}", True, CONFIG) as con, suppress(duckdb.ProgrammingError):
        con.execute("set enable_external_access = false")
        return bool(con.sql("from file_info where published_at is not null").fetchall())
    return False
