"""Bring a file's tables and views up to date with this release, keeping the analyst's own.

A view's version is a hash of its SQL and of its inputs' versions. The version of an editable table, or of the
analyst's own, is a hash of its rows.
"""

import hashlib
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb
import polars as pl

from newsrec.paths import shipped
from newsrec.progress import log
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.definitions import Definition, shipped_definitions
from newsrec.warehouse.lineage import plainly_read, relations_read
from newsrec.warehouse.own_views import (
    BrokenView,
    blame,
    check_columns,
    completed,
    helper_views,
    own_definitions,
    set_aside,
)

_HERE = Path(__file__).parent
TABLE_FILES = sorted((shipped("sql") / "schema").glob("*.sql"))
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


def upgrade(db: Connection) -> None:
    """Install whatever is out of date. An analyst's view that no longer works is set aside, so the file still opens."""
    problems: dict[str, str] = {}
    while True:  # an error ends DuckDB's transaction, so each one means a new start
        try:
            with db.transaction():
                install(db, problems=problems)
            break
        except BrokenView as error:
            if error.culprit is None:
                raise
            problems[error.culprit] = str(error)
    for name, problem in problems.items():
        log.warning("Your %s is set aside; `newsrec views show %s` has its SQL. %s", name, name, problem)


def install(
    db: Connection, add: Iterable[Definition] = (), remove: Iterable[str] = (), problems: Mapping[str, str] = {}
) -> None:
    """Install whatever is out of date, inside the caller's transaction. Raises `BrokenView` if a view cannot be.

    `add` holds the analyst's new views. `remove` names theirs to drop; an override gives way to the shipped view.
    `problems` names theirs to set aside, and why. Those are tried again at the next release.
    """
    is_new_release = not _tables(db) or db.value("select release from file_info") != release()
    if is_new_release:
        _create_tables(db)
    before = installed_views(db)
    own, edited = own_definitions(db, {name: view.definition for name, view in before.items()}, is_new_release)
    own |= {definition.name: definition for definition in add}
    for name in [*own, *remove]:
        db.execute("delete from broken_views where view_name = $1", name)
    for name in remove:
        own.pop(name, None)
    for name in problems:
        set_aside(db, own.pop(name), problems[name])
    definitions = shipped_definitions() | own
    after = _versioned(db, definitions)

    for name in {*before, *problems} - after.keys():
        db.execute(f"drop view if exists {quoted(name)}")
    stale = {name for name, view in after.items() if view != before.get(name) or name in edited}
    _create_views(db, stale, after, own)
    if stale or is_new_release or before.keys() != after.keys():
        _comment_columns(db, after)
        _record(db, after)


def _tables(db: Connection) -> set[str]:
    here = "database_name = current_database() and schema_name = 'main'"
    return {name for (name,) in db.rows(f"select lower(table_name) from duckdb_tables() where {here}")}


def own_tables(db: Connection) -> set[str]:
    """The tables that the analyst has made."""
    return _tables(db) - shipped_tables()


@cache
def shipped_tables() -> set[str]:
    sql = "".join(file.read_text(encoding="utf-8") for file in TABLE_FILES)
    return set(re.findall(r"create table if not exists (\w+)", sql))


def _create_tables(db: Connection) -> None:
    existing = _tables(db)
    for file in TABLE_FILES:
        db.execute(file.read_text(encoding="utf-8"))
    for table in EDITABLE_TABLES.keys() - existing:
        db.append(table, pl.read_csv(EDITABLE_TABLES[table], infer_schema=False))
    db.execute("update file_info set release = $1", release())


def _versioned(db: Connection, definitions: Mapping[str, Definition]) -> dict[str, View]:
    """The views with their inputs and versions, each after its inputs."""
    tables, helpers = _tables(db), helper_views(db, definitions)

    def inputs_of(definition: Definition) -> tuple[str, ...]:
        is_shipped = definition.origin == "shipped"
        read = plainly_read(definition.sql) if is_shipped else relations_read(db, definition.sql, helpers)
        found = {name.removeprefix("main.") for name in read}
        for name in found:  # a run's private copies are found only by their bare names
            if (bare := name.rpartition(".")[2]) != name and bare in {*definitions, *shipped_tables()}:
                raise blame(definition.name, f"Write {bare}, not {name}.", [definition.name], {})
        return tuple(sorted(found & {*definitions, *tables, *helpers} - {definition.name}))

    inputs = {name: inputs_of(definition) for name, definition in definitions.items()}
    try:
        order = [name for name in TopologicalSorter(inputs).static_order() if name in definitions]
    except CycleError as error:
        circle = error.args[1]
        own = [name for name in circle if definitions[name].origin != "shipped"]
        raise blame(circle[0], f"It reads itself: {' -> '.join(reversed(circle))}.", own, inputs) from error

    versions = {name: digest(sql) for name, sql in helpers.items()}
    for table in {*EDITABLE_TABLES, *own_tables(db)} & {name for read in inputs.values() for name in read}:
        rows = f"select sha256(string_agg(t::varchar order by t::varchar)) from (from {quoted(table)}) as t"
        versions[table] = db.value(rows) or ""
    for name in order:
        versions[name] = digest(definitions[name].sql, *(versions.get(source, source) for source in inputs[name]))
    return {name: View(definitions[name], inputs[name], versions[name]) for name in order}


def _create_views(db: Connection, stale: set[str], views: Mapping[str, View], own: Collection[str]) -> None:
    """DuckDB checks a new view by expanding all that it reads. Empty stand-ins for its inputs make that quick."""
    stand_ins: set[str] = set()
    for name in reversed(list(views)):
        if name in stale or name in stand_ins:
            stand_ins |= views.keys() & views[name].inputs
    for name, view in views.items():
        try:
            if name in stale:
                _create_view(db, view.definition)
            if name in stand_ins:
                db.execute(f"create temp table {quoted(name)} as from {quoted(name)} limit 0")
        except (duckdb.Error, ValueError) as error:
            raise blame(name, str(error), own, {n: v.inputs for n, v in views.items()}) from error
    for name in stand_ins:
        db.execute(f"drop table temp.{quoted(name)}")


def _create_view(db: Connection, definition: Definition) -> None:
    name = quoted(definition.name)
    db.execute(f"create or replace view {name} as\n{completed(db, definition)}")
    db.execute(f"comment on view {name} is {literal(definition.comment)}")
    if definition.origin != "shipped":
        check_columns(db, definition)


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
    with db.lend(pl.DataFrame(rows, columns, infer_schema_length=None, orient="row"), "current_views"):
        db.execute("""
            delete from view_catalog;
            insert into view_catalog by name
            select c.*, v.sql as installed_sql
            from current_views as c inner join duckdb_views() as v on c.view_name = v.view_name
            where v.database_name = current_database() and v.schema_name = 'main';
            insert into view_versions by name
            select view_name, version, origin, inputs, sql, timezone('UTC', now()) as installed_at
            from current_views anti join view_versions using (view_name, version)
        """)
