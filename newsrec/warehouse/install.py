"""Bring a file's tables and views up to date with this release, keeping the analyst's own.

A view's version is a hash of its SQL and of its inputs' versions. The version of an editable table, or of the
analyst's own, is a hash of its rows.
"""

import hashlib
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb
import polars as pl

from newsrec.paths import shipped
from newsrec.progress import log
from newsrec.tasks import TASKS
from newsrec.warehouse.connection import Connection, literal, quoted
from newsrec.warehouse.definitions import STORED_PREFIX, Definition, shipped_definitions
from newsrec.warehouse.lineage import View, defining_view, relations_read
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
_NO_LONGER_SHIPPED = "It overrides a view that newsrec no longer has. The changelog says what took its place."


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


@cache
def release() -> str:
    """A hash of all the SQL that this release installs."""
    tables = [file.read_text(encoding="utf-8") for file in [*TABLE_FILES, _HERE / "glossary.toml"]]
    return digest(
        *tables, str(_task_rules().rows()), *(definition.sql for definition in shipped_definitions().values())
    )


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
        _make_way(db)
        _create_tables(db)
    before = installed_views(db)
    own, edited = own_definitions(db, {name: view.definition for name, view in before.items()}, is_new_release)
    own |= {definition.name: definition for definition in add}
    for name in [*own, *remove]:
        db.execute("delete from broken_views where view_name = $1", name)
    for name in remove:
        own.pop(name, None)
    gone = {name for name, view in own.items() if view.origin == "override" and name not in shipped_definitions()}
    problems = dict.fromkeys(gone, _NO_LONGER_SHIPPED) | dict(problems)  # it would stand there and change nothing
    for name in problems:
        set_aside(db, own.pop(name), problems[name])
    definitions = shipped_definitions() | own
    after = _versioned(db, definitions, {} if is_new_release else before)

    for name in {*before, *problems} - after.keys():
        db.execute(f"drop view if exists {quoted(name)}")
    stored = {STORED_PREFIX + name: name for name, view in after.items() if view.definition.is_stored}
    for name in recorded_state(db) - {*stored.values()}:
        db.execute(f"drop table if exists {quoted(STORED_PREFIX + name)}")
        db.execute("delete from state_versions where view_name = $1", name)
    stale = {name for name, view in after.items() if view != before.get(name) or name in edited}
    stale |= {stored[table] for table in stored.keys() - _tables(db)}
    if is_new_release:
        stale |= own.keys()  # an override may now lack optional columns
    _create_views(db, stale, after, own)
    if stale or is_new_release or before.keys() != after.keys():
        _comment_columns(db, after)
        _record(db, after)


def _tables(db: Connection) -> set[str]:
    here = "database_name = current_database() and schema_name = 'main'"
    return {name for (name,) in db.rows(f"select lower(table_name) from duckdb_tables() where {here}")}


def own_tables(db: Connection) -> set[str]:
    """The tables that the analyst has made."""
    return _tables(db) - shipped_tables() - {STORED_PREFIX + name for name in recorded_state(db)}


def recorded_state(db: Connection) -> set[str]:
    """The views that have a table of stored state."""
    is_recorded = "state_versions" in _tables(db)
    return {name for (name,) in db.rows("select view_name from state_versions")} if is_recorded else set()


@cache
def shipped_tables() -> set[str]:
    sql = "".join(file.read_text(encoding="utf-8") for file in TABLE_FILES)
    return set(re.findall(r"create table if not exists (\w+)", sql))


def _make_way(db: Connection) -> None:
    """Rename any table of the analyst's whose name this release needs for a view or for stored state."""
    shipped = shipped_definitions()
    for name in own_tables(db) & {*shipped, *(STORED_PREFIX + n for n, view in shipped.items() if view.is_stored)}:
        db.execute(f"alter table {quoted(name)} rename to {quoted(f'my_{name}')}")
        log.warning("newsrec now needs the name %s, so your table is renamed my_%s.", name, name)


def _task_rules() -> pl.DataFrame:
    columns = ("is_ranking", "depth", "log", "every", "pools_histories")
    return pl.DataFrame([{"task": task.name} | {c: getattr(task, c) for c in columns} for task in TASKS.values()])


def _create_tables(db: Connection) -> None:
    existing = _tables(db)
    for file in TABLE_FILES:
        db.execute(file.read_text(encoding="utf-8"))
    for table in EDITABLE_TABLES.keys() - existing:
        db.append(table, pl.read_csv(EDITABLE_TABLES[table], infer_schema=False))
    db.execute("delete from task_rules")
    db.append("task_rules", _task_rules())
    db.execute("update file_info set release = $1", release())


def _versioned(db: Connection, definitions: Mapping[str, Definition], known: Mapping[str, View]) -> dict[str, View]:
    """The views with their inputs and versions, each after its inputs. Those shipped and `known` are not parsed."""
    stored = {STORED_PREFIX + name: (name,) for name, definition in definitions.items() if definition.is_stored}
    tables, helpers = _tables(db) | stored.keys(), helper_views(db, definitions)

    def inputs_of(definition: Definition) -> tuple[str, ...]:
        if definition.origin == "shipped" and (view := known.get(definition.name)) and view.definition == definition:
            return view.inputs
        forms = {definition.for_task(task).sql for task in TASKS}
        read = {name for sql in forms for name in relations_read(db, sql, helpers)}
        found = {name.removeprefix("main.") for name in read}
        for name in found:  # a run's private copies are found only by their bare names
            if (bare := name.rpartition(".")[2]) != name and bare in {*definitions, *stored, *shipped_tables()}:
                raise blame(definition.name, f"Write {bare}, not {name}.", [definition.name], {})
        return tuple(sorted(found & {*definitions, *tables, *helpers} - {definition.name}))

    inputs = {name: inputs_of(definition) for name, definition in definitions.items()} | stored
    try:
        order = [name for name in TopologicalSorter(inputs).static_order() if name in definitions]
    except CycleError as error:
        circle = error.args[1]
        own = [name for name in circle if name in definitions and definitions[name].origin != "shipped"]
        raise blame(circle[0], f"It reads itself: {' -> '.join(reversed(circle))}.", own, inputs) from error

    versions = {name: digest(sql) for name, sql in helpers.items()}
    for table in {*EDITABLE_TABLES, *own_tables(db)} & {name for read in inputs.values() for name in read}:
        rows = f"select sha256(string_agg(t::varchar order by t::varchar)) from (from {quoted(table)}) as t"
        versions[table] = db.value(rows) or ""
    for name in order:
        versions[name] = digest(definitions[name].sql, *(versions.get(source, source) for source in inputs[name]))
        versions[STORED_PREFIX + name] = versions[name]
    return {name: View(definitions[name], inputs[name], versions[name]) for name in order}


def _create_views(db: Connection, stale: set[str], views: Mapping[str, View], own: Collection[str]) -> None:
    """DuckDB checks a new view by expanding all that it reads. Empty stand-ins for its inputs make that quick."""
    task = db.value("select task from settings")
    stand_ins: set[str] = set()
    for name in reversed(list(views)):
        if name in stale or name in stand_ins:
            stand_ins |= views.keys() & views[name].inputs
    for name, view in views.items():
        try:
            if name in stale:
                _create_view(db, view.definition, task)
                if view.definition.is_stored:
                    _create_stored_table(db, view.definition)
            if name in stand_ins:
                db.execute(f"create temp table {quoted(name)} as from {quoted(name)} limit 0")
        except (duckdb.Error, ValueError) as error:
            raise blame(
                name, str(error), own, {n: [s.removeprefix(STORED_PREFIX) for s in v.inputs] for n, v in views.items()}
            ) from error
    for name in stand_ins:
        db.execute(f"drop table temp.{quoted(name)}")


def is_for_task(db: Connection, name: str) -> bool:
    """Whether a view that reads task_current_* is installed for the task that `settings` now names."""
    query = "select contains(installed_sql, 'task_' || task || '_') from view_catalog, settings where view_name = $1"
    return db.value(query, name)


def point_at_task(db: Connection, views: Mapping[str, View]) -> None:
    """Install again the views that read the current task's, if they were installed for another task."""
    moved = [name for name, view in views.items() if view.definition.follows_task and not is_for_task(db, name)]
    for name in moved:
        _create_view(db, views[name].definition, db.value("select task from settings"))
    if moved:
        _comment_columns(db, views)
        _record(db, views)


def _create_stored_table(db: Connection, definition: Definition) -> None:
    """Empty, and recorded as not yet made."""
    table = quoted(STORED_PREFIX + definition.name)
    db.execute(f"create or replace table {table} as from {quoted(definition.name)} limit 0")
    db.execute(f"comment on table {table} is {literal(f'The rows of the view {definition.name}. newsrec keeps them.')}")
    db.execute("delete from state_versions where view_name = $1", definition.name)
    db.execute("insert into state_versions (view_name) values ($1)", definition.name)


def _create_view(db: Connection, definition: Definition, task: str) -> None:
    name = quoted(definition.name)
    db.execute(f"create or replace view {name} as\n{completed(db, definition, task)}")
    db.execute(f"comment on view {name} is {literal(definition.comment)}")
    if definition.origin != "shipped":
        check_columns(db, definition, task)


def _comment_columns(db: Connection, views: Mapping[str, View]) -> None:
    glossary = tomllib.loads((_HERE / "glossary.toml").read_text(encoding="utf-8"))
    bare = "select table_name, column_name from duckdb_columns() where not internal and comment is null"
    statements = [
        f"comment on column {quoted(table)}.{quoted(column)} is {literal(comment)};"
        for table, column in db.rows(f"{bare} and database_name = current_database() and schema_name = 'main'")
        if (comment := (view := views.get(defining_view(views, table))) and view.definition.column_comments.get(column))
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
