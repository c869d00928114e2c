"""Write the file anew and swap the copy in whole.

DuckDB leaves deleted rows in a file's bytes, so only a fresh copy can be said not to hold something.
"""

import glob
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from newsrec.errors import NewsrecError, writing
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.file import CONFIG, Warehouse

_COPY = '"newsrec/copy"'  # no file, and so no open database, can have this name


def rewrite(warehouse: Warehouse, target: Path, tables: Mapping[str, str], *, only: bool = False) -> None:
    """Copy the file, with its views and comments, to `target`, which may be the file itself.

    `tables` maps the name of a table or view to a SELECT on the old file: in the copy, that name is a table of those
    rows. With `only`, the copy holds nothing else. A failure leaves `target` as it was, and nothing beside it.
    Open the warehouse with `other_files=True`, and call this last and outside any transaction: it closes the file.
    """
    target = target.resolve()
    try:
        with writing(target), _folder_beside(target) as folder:
            copy = folder / "copy.duckdb"
            storage = literal(CONFIG["storage_compatibility_version"])
            try:
                warehouse.execute(f"attach {literal(str(copy))} as {_COPY} (read_write, storage_version {storage})")
                _fill(warehouse, tables, only)
                warehouse.execute(f"checkpoint {_COPY}; detach {_COPY}")
            finally:
                warehouse.con.close()
            if target.exists():
                shutil.copymode(target, copy)
            Path(f"{target}.wal").unlink(missing_ok=True)  # the old file's log must not be replayed on the new one
            copy.replace(target)
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        raise NewsrecError(f"{target} is unchanged, as the new copy could not be made. {error}") from error


@contextmanager
def _folder_beside(target: Path) -> Iterator[Path]:
    prefix = f".{target.name}.newsrec-"
    for abandoned in target.parent.glob(f"{glob.escape(prefix)}*"):  # by a killed run; it may hold erased readers
        shutil.rmtree(abandoned)
    with TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
        yield Path(folder)


def _fill(db: Connection, tables: Mapping[str, str], only: bool) -> None:
    stored = db.rows("""
        select schema_name, table_name from duckdb_tables()
        where database_name = current_database() order by table_oid
    """)
    if not only:
        db.execute(f"copy from database {quoted(db.value('select current_database()'))} to {_COPY} (schema)")
        for schema, name in stored:
            table = f"{quoted(schema)}.{quoted(name)}"
            rows = tables[name] if schema == "main" and name in tables else f"from {table}"
            db.execute(f"insert into {_COPY}.{table} by name {rows}")
    for name, rows in tables.items():
        if only or ("main", name) not in stored:
            _materialise(db, name, rows)


def _materialise(db: Connection, name: str, rows: str) -> None:
    table = f"{_COPY}.main.{quoted(name)}"
    db.execute(f"drop view if exists {table}; create table {table} as {rows}")
    here = "database_name = current_database() and schema_name = 'main' and comment is not null"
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
