"""The copy that names no reader.

It is worked out in a new file that has only the shipped views and comments, and that reads nothing of the working
file but its tables' rows. So no view, macro or comment that anyone has put there can reach it.
"""

from pathlib import Path

from newsrec.errors import NewsrecError
from newsrec.evaluation.slices import BY
from newsrec.progress import log
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.file import connect
from newsrec.warehouse.install import EDITABLE_TABLES, installed_views, upgrade
from newsrec.warehouse.rewrite import write_copy
from newsrec.workbench.masking import mask_readers
from newsrec.workbench.published import ALLOWED, STAMPED, audience_by, computing
from newsrec.workbench.shared_inputs import with_shared_inputs

AGGREGATES: dict[str, list[str]] = {name: columns.split() for name, columns in ALLOWED["aggregates"].items()}

_SOURCE = '"newsrec/source"'
_TABLES = """
    select table_name, list((column_name, data_type) order by column_index),
        table_name in (select table_name from duckdb_tables() where database_name = $1 and schema_name = 'main')
    from duckdb_columns() semi join duckdb_tables() using (table_oid)
    where database_name = current_database() and table_name != 'view_catalog'
    group by table_name
"""


def write_aggregates(source: Path, copy: Path) -> None:
    """`copy` must be in a folder of its own."""
    with connect(copy.with_name("shipped.duckdb"), other_files=True, spill=copy.parent) as con:
        db = Connection(con)
        upgrade(db)
        db.execute(f"attach {literal(str(source.resolve()))} as {_SOURCE} (type duckdb, read_only)")
        db.execute("set enable_external_access = false")
        _borrow_tables(db, source)
        _compute(db, [*AGGREGATES, "article_classes"])
        db.execute(f"create or replace temp table audience_days as {audience_by()}")
        for name, columns in AGGREGATES.items():
            rows = f"where not starts_with(slice, {literal(BY)})" if "slice" in columns else ""  # may be personal
            db.execute(f"create temp table public_{name} as select {', '.join(columns)} from {name} {rows}")
        mask_readers(db, {f"public_{name}": columns for name, columns in AGGREGATES.items()})
        write_copy(db, copy, {name: f"from public_{name}" for name in AGGREGATES} | STAMPED, only=True)


def _compute(db: Connection, names: list[str]) -> None:
    """Make temporary tables of these views and of the cached views that they read, so that none is computed twice."""
    for name in with_shared_inputs(installed_views(db), names, db.value("select task from settings")):
        with computing(name):
            db.execute(f"create temp table {quoted(name)} as from {quoted(name)}")


def _borrow_tables(db: Connection, source: Path) -> None:
    """Let each shipped table stand for the working file's rows, in the shipped columns and types."""
    for name, columns, is_there in db.rows(_TABLES, _SOURCE.strip('"')):
        if is_there:
            typed = ", ".join(f"{quoted(column)}::{kind} as {quoted(column)}" for column, kind in columns)
            form = "table" if name in EDITABLE_TABLES else "view"  # the order of their rows counts
            db.execute(f"create temp {form} {name} as select {typed} from {_SOURCE}.main.{name}")
        elif name.startswith("raw_"):
            raise NewsrecError(f"Nothing is published, as {name} is no longer a table in {source}.")
        else:
            log.info("Note: %s is no longer a table in %s, so it is not read.", name, source)
