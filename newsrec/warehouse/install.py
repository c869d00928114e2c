"""Bring a file's tables and views up to date with this release, keeping the analyst's own.

A view's version is a hash of its SQL and of its inputs' versions. An editable table's version is a hash of its rows.
"""

import hashlib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.definitions import Definition, shipped_definitions

_HERE = Path(__file__).parent
TABLE_FILES = sorted((_HERE / "tables").glob("*.sql"))
# defaults/NAME.csv is the first content of the table NAME, which the analyst may then edit.
EDITABLE_TABLES = {file.stem: file for file in sorted((_HERE / "defaults").glob("*.csv"))}


@dataclass(frozen=True)
class View:
    """An installed view."""

    definition: Definition
    inputs: tuple[str, ...]
    version: str


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


@cache
def release() -> str:
    """A hash of all the SQL that this release installs."""
    tables = [file.read_text(encoding="utf-8") for file in [*TABLE_FILES, _HERE / "glossary.toml"]]
    return digest(*tables, *(definition.sql for definition in shipped_definitions().values()))


def installed_views(db: Connection) -> dict[str, View]:
    rows = db.rows("select view_name, sql, origin, inputs, version from view_catalog")
    return {
        name: View(Definition(name, sql, origin), tuple(inputs), version) for name, sql, origin, inputs, version in rows
    }


def install(db: Connection, add: Iterable[Definition] = (), remove: Iterable[str] = ()) -> None:
    """Install whatever is out of date, inside the caller's transaction.

    `add` holds the analyst's new views. `remove` names theirs to drop; an override gives way to the shipped view.
    """
    is_new_release = not _tables(db) or db.value("select release from file_info") != release()
    if is_new_release:
        _create_tables(db)
    before = installed_views(db)
    edited = _edited_in_sql(db, before)
    own = {name: view.definition for name, view in before.items() if view.definition.origin != "shipped"}
    own |= edited | {definition.name: definition for definition in add}
    for name in remove:
        own.pop(name, None)
    after = _versioned(db, shipped_definitions() | own, before)

    present = {name for (name,) in db.rows("select view_name from duckdb_views() where not internal")}
    for name in before.keys() - after.keys():
        db.execute(f"drop view if exists {quoted(name)}")
    stale = {n: v for n, v in after.items() if v != before.get(n) or n in edited or n not in present}
    for view in stale.values():
        _create_view(db, view.definition)
    if stale or is_new_release or before.keys() != after.keys():
        _comment_columns(db, after)
        _record(db, after)


def _tables(db: Connection) -> set[str]:
    return {name for (name,) in db.rows("select table_name from duckdb_tables() where not temporary")}


def _create_tables(db: Connection) -> None:
    existing = _tables(db)
    for file in TABLE_FILES:
        db.execute(file.read_text(encoding="utf-8"))
    for table in EDITABLE_TABLES.keys() - existing:
        db.append(table, pl.read_csv(EDITABLE_TABLES[table], infer_schema=False))
    db.execute("update file_info set release = $1", release())


def _edited_in_sql(db: Connection, views: Mapping[str, View]) -> dict[str, Definition]:
    """Our views that the analyst has replaced with CREATE OR REPLACE VIEW, which erases the comment."""
    edited = {}
    query = """
        select view_name, regexp_replace(v.sql, '(?s)^CREATE VIEW .*? AS ', '')
        from duckdb_views() as v inner join view_catalog as c using (view_name)
        where not v.temporary and v.sql != c.installed_sql and v.comment is distinct from c.description
    """
    for name, select in db.rows(query):
        old = views[name].definition
        origin = "override" if old.origin == "shipped" else old.origin
        edited[name] = replace(old, sql=old.header + select.rstrip("; \n") + "\n", origin=origin)
    return edited


def _versioned(db: Connection, definitions: Mapping[str, Definition], before: Mapping[str, View]) -> dict[str, View]:
    """The views with their inputs and versions, each after its inputs."""
    known = definitions.keys() | _tables(db)
    inputs = {
        name: before[name].inputs
        if name in before and before[name].definition == definition
        else tuple(sorted(db.names_read(definition.sql) & known - {name}))
        for name, definition in definitions.items()
    }
    try:
        order = [name for name in TopologicalSorter(inputs).static_order() if name in definitions]
    except CycleError as error:
        raise NewsrecError(f"These views read each other in a circle: {' -> '.join(error.args[1])}.") from error
    versions = {
        table: digest(db.value(f"select coalesce(string_agg(t::varchar order by t), '') from {table} as t"))
        for table in EDITABLE_TABLES
    }
    for name in order:
        versions[name] = digest(definitions[name].sql, *(versions.get(source, source) for source in inputs[name]))
    return {name: View(definitions[name], inputs[name], versions[name]) for name in order}


def _create_view(db: Connection, definition: Definition) -> None:
    name = quoted(definition.name)
    try:
        db.execute(f"create or replace view {name} as\n{definition.sql}")
    except duckdb.ProgrammingError as error:
        raise NewsrecError(f"The view {definition.name} cannot be installed: {error}") from error
    db.execute(f"comment on view {name} is {literal(definition.comment)}")


def _comment_columns(db: Connection, views: Mapping[str, View]) -> None:
    glossary = tomllib.loads((_HERE / "glossary.toml").read_text(encoding="utf-8"))
    bare = "select table_name, column_name from duckdb_columns() where not internal and comment is null"
    statements = [
        f"comment on column {quoted(table)}.{quoted(column)} is {literal(comment)};"
        for table, column in db.rows(f"{bare} and database_name = current_database() and schema_name = 'main'")
        if (comment := table in views and views[table].definition.column_comments.get(column))
        or (comment := glossary.get(column))
    ]
    if statements:
        db.execute("".join(statements))


def _record(db: Connection, views: Mapping[str, View]) -> None:
    rows = [
        (name, v.version, v.definition.origin, v.definition.comment, list(v.inputs), v.definition.sql)
        for name, v in views.items()
    ]
    columns = ["view_name", "version", "origin", "description", "inputs", "sql"]
    with db.lend(pl.DataFrame(rows, columns, orient="row"), "current_views"):
        db.execute("""
            delete from view_catalog;
            insert into view_catalog by name
            select c.*, v.sql as installed_sql
            from current_views as c inner join duckdb_views() as v on c.view_name = v.view_name and not v.temporary;
            insert into view_versions by name
            select view_name, version, origin, inputs, sql, timezone('UTC', now()) as installed_at
            from current_views anti join view_versions using (view_name, version)
        """)
