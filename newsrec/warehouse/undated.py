"""What an analyst's feature reads that has no time, so that the audit cannot tell when it was known."""

import re
from collections.abc import Mapping

from newsrec.warehouse.connection import Connection
from newsrec.warehouse.definitions import FEATURE_PREFIX, Definition
from newsrec.warehouse.install import shipped_tables
from newsrec.warehouse.lineage import View, defining_view, relations_read, upstream
from newsrec.warehouse.own_views import helper_views

# A log's `extra` is dated by its row. That of a story or a reader is whatever the last export said.
_WITH_UNDATED_EXTRA = {"articles", "raw_articles", "readers", "raw_readers"}


def unvouched_inputs(db: Connection, views: Mapping[str, View], family_view: str, task: str) -> tuple[str, ...]:
    """`extra`, and the analyst's tables, where the family or one that it reads uses them with no `@vouch` line."""
    names = {family_view, *upstream(views, family_view, task)} & views.keys()
    written = [
        views[n].definition for n in names if n.startswith(FEATURE_PREFIX) and views[n].definition.origin != "shipped"
    ]
    helpers = helper_views(db, views) if written else {}
    found = {name for definition in written for name in _undated(db, views, helpers, definition) - _vouched(definition)}
    return tuple(sorted(found - _vouched(views[family_view].definition)))


def _vouched(definition: Definition) -> set[str]:
    return set(definition.tags.get("vouch", []))


def _undated(db: Connection, views: Mapping[str, View], helpers: Mapping[str, str], definition: Definition) -> set[str]:
    read = {name.removeprefix("main.") for name in relations_read(db, definition.sql, helpers)}
    ours = {name for name in read if defining_view(views, name) in views} | shipped_tables() | helpers.keys()
    found = {re.sub(r"\W+", "_", name.rpartition(".")[2]) for name in read - ours}
    code = re.sub(r"--.*", "", "\n".join([definition.sql, *(helpers[name] for name in read & helpers.keys())]))
    if read & _WITH_UNDATED_EXTRA and re.search(r"\bextra\b", code, re.IGNORECASE):
        found.add("extra")
    return found
