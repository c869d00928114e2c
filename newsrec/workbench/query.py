"""`sql`: an analyst's own query on the file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.state import refresh, refresh_if_stale
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.file import connect, open_warehouse
from newsrec.warehouse.install import install, installed_views
from newsrec.warehouse.lineage import relations_read
from newsrec.workbench.file_access import FileAccess
from newsrec.workbench.fresh_reading import open_fresh
from newsrec.workbench.shared_inputs import with_shared_inputs
from newsrec.workbench.sql_files import read_sql

# DuckDB's types that Polars has no match for.
_AS_TEXT = re.compile(r'\b(INTERVAL|UNION|BIT|BIGNUM|VARIANT|GEOMETRY|UHUGEINT|TIME WITH TIME ZONE)\b|"NULL"')
_JSON = pl.Extension("arrow.json", pl.String)
_SUSPECT = (
    "The SQL uses {}, which is stored in the database and may read other files, so it can reach none. "
    "Name the file in the statement itself, or use files in a command of their own."
)


def sql(query: str | Path, *, db: PathLike = DEFAULT_DB, write: bool = False, tag_json: bool = False) -> pl.DataFrame:
    """Run SQL, given as text or as the `Path` of a file, and return the last statement's rows.

    Without `write`, the SQL can change nothing and reach no other file. With it, all the statements take effect or
    none does, and view versions are brought up to date. A stored view never reaches another file. JSON columns come
    back as text; `tag_json` gives that text Arrow's JSON type.
    """
    text = read_sql(query) if isinstance(query, Path) else query.removeprefix("\ufeff")
    if not write:
        with _explained(), open_fresh(db, text) as warehouse:
            return _read(warehouse, text, tag_json)
    # A refresh that fails must not stop the SQL, which may be what mends it.
    with _explained(), open_warehouse(db) as warehouse, suppress(duckdb.DataError, duckdb.ProgrammingError):
        refresh_if_stale(warehouse)
    with connect(Path(db), other_files=True) as con:
        return _write(Connection(con), text, tag_json)


def _read(db: Connection, text: str, tag_json: bool) -> pl.DataFrame:
    with _explained("To change the database, or to read or write other files, add --write."):
        _statements(db, text)
        if features := {name for name in relations_read(db, text) if name.startswith(FEATURE_PREFIX)}:
            views = installed_views(db)
            for name in with_shared_inputs(views, features, db.value("select task from settings")):
                if views[name].definition.is_cached:
                    db.execute(f"create temp table {quoted(name)} as from {quoted(name)}")
        return _rows(db, text, tag_json)


def _write(db: Connection, text: str, tag_json: bool) -> pl.DataFrame:
    with _explained(), db.transaction():
        statements, access = _statements(db, text), FileAccess(db)
        if any(statement.type == duckdb.StatementType.TRANSACTION for statement in statements):
            raise NewsrecError("Leave out BEGIN, COMMIT and ROLLBACK: the statements already run as one.")
        for statement in statements:
            suspect = access.before(statement)
            with _explained(_SUSPECT.format(suspect.name) if suspect else None):
                if statement is statements[-1]:
                    rows = _rows(db, statement, tag_json)
                else:
                    db.con.execute(statement)
        access.withdraw()
        install(db)
        if db.rows("from stale_inputs"):
            refresh(db)
    return rows


def _statements(db: Connection, text: str) -> list[duckdb.Statement]:
    if not (statements := db.con.extract_statements(text)):
        raise NewsrecError("There is no SQL to run. Give a query, a .sql file, or - to read stdin.")
    return statements


@contextmanager
def _explained(refusal: str | None = None) -> Iterator[None]:
    """Turn the SQL's errors into messages. `refusal` is the one for something that it was not allowed to do."""
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise NewsrecError(f"This needs more memory or disk; try a larger --memory. {error}") from error
    except (duckdb.Error, pl.exceptions.ComputeError) as error:
        is_refused = isinstance(error, duckdb.PermissionException) or "read-only mode" in str(error)
        raise NewsrecError(refusal if refusal and is_refused else str(error)) from error


def _rows(db: Connection, text: str | duckdb.Statement, tag_json: bool) -> pl.DataFrame:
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
