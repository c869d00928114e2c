"""The analyst's side of the file's views: their features, their overrides, and what they have changed in plain SQL."""

import re
from collections.abc import Collection, Iterable, Mapping

from newsrec.errors import NewsrecError
from newsrec.progress import log
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.definitions import FEATURE_PREFIX, Definition, shipped_definitions

# CREATE OR REPLACE VIEW erases the comment. The SQL alone cannot tell: another DuckDB may print it differently.
_VIEWS_IN_FILE = r"""
    select
        lower(v.view_name),
        regexp_replace(v.sql, '(?s)^CREATE VIEW (?:"(?:[^"]|"")*"|[^ "])+ ?(\(.*?\))? AS (.*?);\s*$', '\2') || chr(10),
        regexp_extract(v.sql, '(?s)^CREATE VIEW (?:"(?:[^"]|"")*"|[^ "])+ ?(\(.*?\))? AS ', 1),
        v.sql != c.installed_sql and v.comment is distinct from c.description
    from duckdb_views() as v left join view_catalog as c on lower(v.view_name) = c.view_name
    where v.database_name = current_database() and v.schema_name = 'main' and not v.internal
"""
_WHOLE_NUMBER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
_NUMBER = re.compile(rf"{_WHOLE_NUMBER.pattern}|FLOAT|DOUBLE|BOOLEAN|DECIMAL\(\d+,\d+\)")


class BrokenView(NewsrecError):
    """A view cannot be installed. `culprit` is the analyst's view that is to blame, if any is."""

    def __init__(self, message: str, culprit: str | None) -> None:
        super().__init__(message)
        self.culprit = culprit


def blame(name: str, problem: str, own: Collection[str], inputs: Mapping[str, Iterable[str]]) -> BrokenView:
    """The error for a view that fails. It blames the nearest of the analyst's views, among itself and its inputs."""
    suspects = [name]
    for suspect in suspects:
        suspects += [source for source in inputs.get(suspect, ()) if source not in suspects]
    culprit = next((suspect for suspect in suspects if suspect in own), None)
    cause = "" if culprit in (name, None) else f" with your {culprit}"
    return BrokenView(f"The view {name} does not work{cause}. {problem}", culprit)


def completed(db: Connection, definition: Definition, task: str) -> str:
    """The view's SQL. An override gains, as nulls, the `@optional` columns that it leaves out."""
    definition = definition.for_task(task)
    if definition.origin != "override" or not (optional := definition.tags.get("optional")):
        return definition.sql
    own, shipped = db.con.sql(definition.sql), db.con.sql(shipped_definitions()[definition.name].for_task(task).sql)
    nulls = [
        f"null::{kind} as {quoted(column)}"
        for column, kind in zip(shipped.columns, shipped.types, strict=True)
        if column in optional and column not in own.columns
    ]
    bare = db.value("select json_deserialize_sql(json_serialize_sql($1::varchar))", definition.sql)  # no semicolon
    return f"select *, {', '.join(nulls)} from ({bare})" if nulls else definition.sql


def check_columns(db: Connection, definition: Definition, task: str) -> None:
    """Raise ValueError unless an installed feature has an id and numbers, or an override the shipped view's columns."""
    view = db.con.sql(f"from {quoted(definition.name)}")  # fails if the view reads itself
    types = dict(zip(view.columns, map(str, view.types), strict=True))
    if definition.name.startswith(FEATURE_PREFIX):
        if not _WHOLE_NUMBER.fullmatch(types.pop("example_id", "")):
            raise ValueError("It must have the column example_id, in lower case and as `examples` gives it.")
        if not types:
            raise ValueError("It has no column besides example_id. Add at least one number.")
        for column, kind in types.items():
            if not _NUMBER.fullmatch(kind):
                raise ValueError(
                    f"Its column {column} is {kind}, and a feature must be a number. Leave it out, or make one of it: "
                    "epoch(...) of a time or interval, a comparison such as section = 'sport' of text."
                )
    elif definition.name in shipped_definitions():
        shipped = db.con.sql(shipped_definitions()[definition.name].for_task(task).sql)
        if missing := [column for column in shipped.columns if column not in types]:
            raise ValueError(f"It must have the column {', '.join(missing)}.")


def own_definitions(
    db: Connection, installed: Mapping[str, Definition], retry: bool
) -> tuple[dict[str, Definition], set[str]]:
    """The analyst's features and overrides, and the names of the views that were made, changed or dropped in SQL.

    With `retry`, those that were set aside are included.
    """
    broken = db.rows("select view_name, sql, origin from broken_views") if retry else []
    own = {name: Definition(name, sql, origin) for name, sql, origin in broken}
    own |= {name: definition for name, definition in installed.items() if definition.origin != "shipped"}
    in_file = _views_in_file(db)
    edited = installed.keys() - in_file.keys()
    for name in edited:
        own.pop(name, None)
    for name, (sql, is_edited) in in_file.items():
        if old := installed.get(name):
            if is_edited:
                own[name] = Definition(name, old.header + sql, "override" if old.origin == "shipped" else old.origin)
                edited.add(name)
        elif name in shipped_definitions():
            db.execute(f"alter view {quoted(name)} rename to {quoted(f'my_{name}')}")
            log.warning("newsrec now ships a view named %s, so yours is renamed my_%s.", name, name)
        elif name.startswith(FEATURE_PREFIX):
            own[name] = Definition(name, sql, "feature")
    return own, edited


def helper_views(db: Connection, managed: Collection[str]) -> dict[str, str]:
    """The SQL of the analyst's other views. newsrec leaves them alone, but they count in their readers' versions."""
    return {name: sql for name, (sql, _) in _views_in_file(db).items() if name not in managed}


def set_aside(db: Connection, definition: Definition, problem: str) -> None:
    row = (definition.name, definition.origin, definition.sql, problem)
    db.execute("insert into broken_views values ($1, $2, $3, $4)", *row)


def _views_in_file(db: Connection) -> dict[str, tuple[str, bool]]:
    return {
        name: (f"select * from ({select}) as renamed {names}\n" if names else select, bool(is_edited))
        for name, select, names, is_edited in db.rows(_VIEWS_IN_FILE)
    }
