"""What a query reads, as DuckDB parses it, and what that reads in turn."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import STORED_PREFIX, Definition

_PARSE = "select json_serialize_sql($1::varchar, skip_null := true, skip_empty := true, skip_default := true)"


@dataclass(frozen=True)
class View:
    """An installed view."""

    definition: Definition
    inputs: tuple[str, ...]  # for any task
    version: str


def relations_read(db: Connection, select: str, helpers: Mapping[str, str] = {}) -> set[str]:
    """The tables and views that a SELECT reads, directly or through `helpers` (a view's SQL by its name).

    Names are in lower case, with any qualifier. Other statements than SELECT name none.
    """
    found: set[str] = set()
    waiting = [select]
    while waiting:
        names = set(_names(json.loads(db.value(_PARSE, waiting.pop())), frozenset())) - found
        waiting += [helpers[name] for name in names & helpers.keys()]
        found |= names
    return found


def _names(node: Any, ctes: frozenset[str]) -> Iterator[str]:
    if isinstance(node, dict):
        if node.get("type") == "BASE_TABLE":
            parts = (node.get(part) for part in ("catalog_name", "schema_name", "table_name"))
            if (name := ".".join(filter(None, parts)).lower()) not in ctes:
                yield name
        if node.get("type") == "RECURSIVE_CTE_NODE":
            ctes |= {node["cte_name"].lower()}
        for cte in node.pop("cte_map", {}).get("map", []):  # a CTE sees those before it, but not itself
            yield from _names(cte["value"], ctes)
            ctes |= {cte["key"].lower()}
    for child in node.values() if isinstance(node, dict) else node:
        if isinstance(child, dict | list):
            yield from _names(child, ctes)


def defining_view(views: Mapping[str, View], name: str) -> str:
    """For a table of stored state, the view that it is made from. Any other name stands for itself."""
    view = views.get(name.removeprefix(STORED_PREFIX))
    return view.definition.name if view and view.definition.is_stored and name not in views else name


def direct_inputs(views: Mapping[str, View], name: str, task: str) -> list[str]:
    """What a view reads under this task, with stored tables named by their views."""
    inputs = [defining_view(views, source) for source in views[name].inputs]
    if views[name].definition.follows_task:
        return [source for source in inputs if source not in views or views[source].definition.serves(task)]
    return inputs


def upstream(views: Mapping[str, View], name: str, task: str, stop_at: Collection[str] = ()) -> set[str]:
    """Everything that a view reads, directly or not. What is in `stop_at` is listed, but not looked into."""
    found: set[str] = set()
    waiting = [name] if name in views else []
    while waiting:
        new = set(direct_inputs(views, waiting.pop(), task)) - found
        found |= new
        waiting += [source for source in new if source in views and source not in stop_at]
    return found
