"""What a view reads."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from newsrec.warehouse.connection import Connection


def plainly_read(select: str) -> set[str]:
    """As `relations_read`, in a fraction of the time, for SQL in the plain style of the shipped views."""
    code = re.sub(r"--.*", "", select)
    return set(re.findall(r"\b(?:from|join)\s+(\w+)", code)) - set(
        re.findall(r"(\w+) as (?:not )?(?:materialized )?\(", code)
    )


def relations_read(db: Connection, select: str, helpers: Mapping[str, str]) -> set[str]:
    """The tables and views that a SELECT reads, directly or through `helpers` (a view's SQL by its name).

    DuckDB parses it. Names are in lower case, with any qualifier. Unlike `names_read`, this leaves out CTEs.
    """
    found: set[str] = set()
    waiting = [select]
    while waiting:
        parse = "select json_serialize_sql($1::varchar, skip_null := true, skip_empty := true, skip_default := true)"
        names = set(_names(json.loads(db.value(parse, waiting.pop())), frozenset())) - found
        waiting += [helpers[name] for name in names & helpers.keys()]
        found |= names
    return found


def _names(node: Any, ctes: frozenset[str]) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _names(child, ctes)
    elif isinstance(node, dict):
        if node.get("type") == "BASE_TABLE":
            parts = (node.get(part) for part in ("catalog_name", "schema_name", "table_name"))
            if (name := ".".join(filter(None, parts)).lower()) not in ctes:
                yield name
        if node.get("type") == "RECURSIVE_CTE_NODE":
            ctes |= {node["cte_name"].lower()}
        for cte in node.pop("cte_map", {}).get("map", []):  # a CTE sees those before it, but not itself
            yield from _names(cte["value"], ctes)
            ctes |= {cte["key"].lower()}
        yield from _names(list(node.values()), ctes)
