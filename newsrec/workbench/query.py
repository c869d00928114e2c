"""`sql`: an analyst's own query on the file."""

import re
from pathlib import Path

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.install import install
from newsrec.warehouse.scope import Scope
from newsrec.workbench.sql_files import read_sql

# DuckDB's types that Polars has no match for.
_AS_TEXT = re.compile(r'\b(INTERVAL|UNION|BIT|BIGNUM|VARIANT|GEOMETRY|UHUGEINT|TIME WITH TIME ZONE)\b|"NULL"')
_JSON = pl.Extension("arrow.json", pl.String)


def sql(query: str | Path, *, db: PathLike = DEFAULT_DB, write: bool = False, tag_json: bool = False) -> pl.DataFrame:
    """Run SQL, given as text or as the `Path` of a file, and return the last statement's rows.

    Without `write`, the SQL can change nothing and reach no other file. With it, all the statements take effect or
    none does, and view versions are brought up to date. JSON columns come back as text; `tag_json` gives that text
    Arrow's JSON type.
    """
    text = read_sql(query) if isinstance(query, Path) else query.removeprefix("\ufeff")
    with open_warehouse(db, "write" if write else "read", other_files=write) as warehouse:
        try:
            statements = warehouse.con.extract_statements(text)
            if not statements:
                raise NewsrecError("There is no SQL to run. Give a query, a .sql file, or - to read stdin.")
            if not write:
                return _read(warehouse, text, tag_json)
            if any(statement.type == duckdb.StatementType.TRANSACTION for statement in statements):
                raise NewsrecError("Leave out BEGIN, COMMIT and ROLLBACK: the statements already run as one.")
            with warehouse.transaction():
                rows = _rows(warehouse, text, tag_json)
                install(warehouse)
            return rows
        except duckdb.OutOfMemoryException:
            raise
        except (duckdb.Error, pl.exceptions.ComputeError) as error:
            if not write and (isinstance(error, duckdb.PermissionException) or "read-only mode" in str(error)):
                raise NewsrecError("To change the database, or to read or write other files, add --write.") from error
            raise NewsrecError(str(error)) from error


def _read(db: Connection, text: str, tag_json: bool) -> pl.DataFrame:
    features = {name for name in db.names_read(text) if name.startswith(FEATURE_PREFIX)}
    if not features:
        return _rows(db, text, tag_json)
    with Scope(db) as scope:  # feature views share many inputs, which a scope computes once
        scope.prepare(features)
        return _rows(scope, text, tag_json)


def _rows(db: Connection, text: str, tag_json: bool) -> pl.DataFrame:
    result = db.con.sql(text)
    if result is None:
        return pl.DataFrame()
    types = [str(kind) for kind in result.types]
    names = _distinct(result.columns)
    columns = (
        f"#{place}{'::varchar' if _AS_TEXT.search(kind) else ''} as {quoted(name)}"
        for place, (name, kind) in enumerate(zip(names, types, strict=True), start=1)
    )
    rows = pl.DataFrame(result.project(", ".join(columns)))
    tagged = (rows[name].ext.to(_JSON) for name, kind in zip(names, types, strict=True) if tag_json and kind == "JSON")
    return rows.with_columns(tagged)


def _distinct(names: list[str]) -> list[str]:
    """A repeated name, as `select *` over a join gives, becomes `name_1`, `name_2` and so on."""
    taken: dict[str, str] = {}
    for name in names:
        free = next(n for i in range(len(names)) if (n := f"{name}_{i}" if i else name).lower() not in taken)
        taken[free.lower()] = free
    return list(taken.values())
