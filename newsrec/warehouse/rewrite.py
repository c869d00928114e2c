"""Write the file anew and swap the copy in whole.

DuckDB leaves deleted rows in a file's bytes, so only a fresh copy can be said not to hold something.
"""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.file import CONFIG, Warehouse
from newsrec.warehouse.outputs import swapping

_COPY = '"newsrec/copy"'  # no file, and so no open database, can have this name

Tables = Mapping[str, str] | Mapping[tuple[str, str], str] | Mapping[str | tuple[str, str], str]


def rewrite(warehouse: Warehouse, target: Path, tables: Tables, *, only: bool = False) -> None:
    """Copy the file, with its views and comments, to `target`, which may be the file itself.

    `tables` maps a table or view, by its name or by `(schema, name)`, to a SELECT on the old file: in the copy, that
    is a table of those rows. With `only`, the copy holds nothing else. No SQL can reach another file meanwhile.
    A failure leaves `target` as it was, and nothing beside it. Call this last and outside any transaction: it closes
    the file.
    """
    with _draft(warehouse) as draft, swapping_database(target) as copy:
        warehouse.execute("checkpoint")
        write_copy(warehouse, draft, tables, only=only)
        shutil.move(draft, copy)
        warehouse.before_replacing()


@contextmanager
def swapping_database(target: Path) -> Iterator[Path]:
    """As `swapping`, for a database."""
    try:
        with swapping(target) as copy:
            yield copy
            Path(f"{target.resolve()}.wal").unlink(missing_ok=True)  # the old file's log must not be replayed
    except duckdb.Error as error:
        advice = " Try a larger --memory." if isinstance(error, duckdb.OutOfMemoryException) else ""
        raise NewsrecError(f"{target} is unchanged, as the new copy could not be made.{advice} {error}") from error


def write_copy(db: Connection, copy: Path, tables: Tables, *, only: bool = False) -> None:
    """The copy that `rewrite` describes, as a new file in the connection's spill folder."""
    given: Mapping[Any, str] = tables
    storage = literal(CONFIG["storage_compatibility_version"])
    db.execute("set enable_external_access = false")
    db.execute(f"attach {literal(str(copy))} as {_COPY} (read_write, storage_version {storage})")
    _fill(db, {("main", key) if isinstance(key, str) else key: rows for key, rows in given.items()}, only)
    db.execute(f"checkpoint {_COPY}; detach {_COPY}")


@contextmanager
def _draft(warehouse: Warehouse) -> Iterator[Path]:
    """A path in the spill folder, the one other place that the connection may write. The file closes with the block."""
    folder = Path(warehouse.value("select system.main.current_setting('temp_directory')")) / "rewrite"
    shutil.rmtree(folder, ignore_errors=True)  # left by a killed run; it may hold erased readers
    folder.parent.mkdir(exist_ok=True)
    folder.mkdir(0o700)
    try:
        yield folder / "copy.duckdb"
    finally:
        warehouse.con.close()
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()


def _fill(db: Connection, tables: Mapping[tuple[str, str], str], only: bool) -> None:
    stored = db.rows("""
        select schema_name, table_name from duckdb_tables()
        where database_name = current_database() order by table_oid
    """)
    computed = db.rows("""
        select schema_name, table_name, column_name from duckdb_columns()
        where database_name = current_database() and is_generated
    """)
    if not only:
        db.execute(f"copy from database {quoted(db.value('select current_database()'))} to {_COPY} (schema)")
        for schema, name in stored:
            table = f"{quoted(schema)}.{quoted(name)}"
            rows = tables.get((schema, name), f"from {table}")
            if generated := [quoted(column) for *place, column in computed if place == [schema, name]]:
                rows = f"select * exclude ({', '.join(generated)}) from ({rows})"
            db.execute(f"insert into {_COPY}.{table} by name {rows}")
    for (schema, name), rows in tables.items():
        if only or (schema, name) not in stored:
            _materialise(db, schema, name, rows)


def _materialise(db: Connection, schema: str, name: str, rows: str) -> None:
    table = f"{_COPY}.{quoted(schema)}.{quoted(name)}"
    db.execute(f"drop view if exists {table}; create table {table} as {rows}")
    here = f"database_name = current_database() and schema_name = {literal(schema)} and comment is not null"
    for (comment,) in db.rows(
        f"select comment from duckdb_tables() where table_name = $1 and {here} "
        f"union all select comment from duckdb_views() where view_name = $1 and {here}",
        name,
    ):
        db.execute(f"comment on table {table} is {literal(comment)}")
    kept = db.con.sql(f"from {table}").columns
    for column, comment in db.rows(
        f"select column_name, comment from duckdb_columns() where table_name = $1 and {here}", name
    ):
        if column in kept:
            db.execute(f"comment on column {table}.{quoted(column)} is {literal(comment)}")
