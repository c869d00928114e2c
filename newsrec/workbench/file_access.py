"""Letting an analyst's own statements read and write files, while no stored view, macro or trigger can.

DuckDB grants access to a whole connection, and once withdrawn it cannot be given back. So it is withdrawn just before
the first statement that could run stored SQL which is not plainly confined to the database.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

import duckdb

from newsrec.warehouse.connection import Connection

# A stored macro can take a built-in function's name, so these queries call each function by its full name.
_STORED = """
    select 'view', view_name, sql, view_oid from system.main.duckdb_views() where not internal
    union all
    select function_type, function_name, macro_definition, function_oid from system.main.duckdb_functions()
    where not internal and macro_definition is not null
    union all
    select 'trigger', trigger_name, sql, trigger_oid from system.main.duckdb_triggers()
"""
_RELATIONS = """
    select database_name, schema_name, table_name from system.main.duckdb_tables()
    union all
    select database_name, schema_name, view_name from system.main.duckdb_views()
"""
_BUILT_IN = "select distinct function_name from system.main.duckdb_functions() where internal"
_PARSE = "select system.main.json_serialize_sql($1::varchar)"

_CONFINED_TABLE_FUNCTIONS = {
    "duckdb_views",
    "generate_series",
    "json_each",
    "json_tree",
    "range",
    "repeat",
    "repeat_row",
    "unnest",
}
# With one of these words, SQL can use a view without naming it.
_REACHES_ANY = {"database", "histogram", "histogram_values", "json_execute_serialized_sql", "query", "query_table"}
_VIEW_HEAD = re.compile(r'CREATE VIEW (?:"[^"]*"|[^"])*? AS ')
# Replacing or dropping something does not run it.
_DISCARDING = re.compile(
    r"\A(?:\s|--.*\n)*(?:create\s+or\s+replace|drop)\s+(?:view|macro)\s+(?:if\s+exists\s+)?[\w.]+", re.IGNORECASE
)
_NAME_PARTS = ("catalog", "schema", "table")
_KEEPS_THE_CATALOG = {"COPY", "DELETE", "INSERT", "SELECT", "UPDATE"}


@dataclass(frozen=True)
class Stored:
    kind: str
    name: str
    sql: str
    oid: int


class FileAccess:
    """Runs statements on a connection that was opened with access to other files."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._built_in = {name.lower() for (name,) in db.rows(_BUILT_IN)}
        self._stored: set[Stored] = set()
        self._trusted: set[Stored] = set()  # found to be confined, or made by the analyst's own statements
        self._last = "ATTACH"
        self._suspect: Stored | None = None

    def before(self, statement: duckdb.Statement) -> Stored | None:
        """Call this just before each statement is run. If access has been withdrawn, returns what caused that."""
        if self._suspect:
            return self._suspect
        if self._last not in _KEEPS_THE_CATALOG:
            earlier, self._stored = self._stored, {Stored(*row) for row in self._db.rows(_STORED)}
            if self._last == "CREATE":
                self._trusted |= self._stored - earlier
        self._last = statement.type.name
        for stored in self._reached(_DISCARDING.sub("", statement.query)):
            if stored not in self._trusted and not self._is_confined(stored):
                self._suspect = stored
                self.withdraw()
                break
            self._trusted.add(stored)
        return self._suspect

    def withdraw(self) -> None:
        self._db.execute("set enable_external_access = false")

    def _reached(self, sql: str) -> list[Stored]:
        """Whatever the SQL might run, at any depth. It goes by words alone, so it errs towards too many."""
        reached: list[Stored] = []
        impostors = (s.name for s in self._stored if s.kind != "view" and s.name.lower() in self._built_in)
        words, others = _words(sql).union(*map(_words, impostors)), self._stored
        while found := {s for s in others if _words(s.name) <= words or s.kind == "trigger" or words & _REACHES_ANY}:
            reached += sorted(found, key=lambda stored: stored.name)
            words, others = words.union(*(_words(stored.sql) for stored in found)), others - found
        return reached

    def _is_confined(self, stored: Stored) -> bool:
        """Whether the SQL itself reads only tables, views and rows that it makes up."""
        select = f"select {stored.sql}" if stored.kind == "macro" else _VIEW_HEAD.sub("", stored.sql, count=1)
        nodes: list[dict[str, Any]] = []

        def collect(node: dict[str, Any]) -> dict[str, Any]:
            nodes.append(node)
            return node

        if json.loads(self._db.value(_PARSE, select), object_hook=collect)["error"]:
            return False
        for node in nodes:
            if node.get("type") == "TABLE_FUNCTION":
                name = node["function"]["function_name"].lower()
                if name in self._built_in - _CONFINED_TABLE_FUNCTIONS or not self._is_known(name):
                    return False
            elif node.get("type") == "BASE_TABLE" and self._could_be_a_file(node):
                return False
        return True

    def _is_known(self, function: str) -> bool:
        """False for a function of an extension that the statements have loaded."""
        return function in self._built_in or any(stored.name.lower() == function for stored in self._stored)

    def _could_be_a_file(self, table: dict[str, Any]) -> bool:
        """DuckDB takes a name that it cannot find, such as `notes.csv`, for a file's. That needs a dot."""
        path = table.get("qualified_name", {}).get("path") or [table[f"{part}_name"] for part in _NAME_PARTS]
        parts = tuple(part.lower() for part in path if part)
        if len(parts) == 1:
            return "." in parts[0]
        names = ([part.lower() for part in row] for row in self._db.rows(_RELATIONS))
        return not any(parts in ((db, schema, name), (schema, name), (db, name)) for db, schema, name in names)


def _words(sql: str) -> set[str]:
    return set(re.findall(r"\w+", sql.lower()))
