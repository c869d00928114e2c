"""Running a view on a part of its inputs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.scope import FileScope

_LOG_TIMES = {
    "raw_ratings": "rated_at",
    "raw_events": "occurred_at",
    "raw_impressions": "shown_at",
    "raw_histories": "read_at",
}
_STATE_TIMES = ("counted_at", "known_at", "due_at")


@contextmanager
def narrowed(scope: FileScope, tables: Mapping[str, str]) -> Iterator[None]:
    """Inside the block each of these tables holds only the rows of its query."""
    views = [table.removeprefix(STORED_PREFIX) for table in tables if table.startswith(STORED_PREFIX)]
    for table, query in tables.items():
        scope.redefine(table, query.replace("{", "{{").replace("}", "}}"))
    scope.forget_made_from(*views)
    yield
    for table in tables:
        scope.restore(table)
    scope.forget_made_from(*views)


def time_column(scope: FileScope, table: str) -> str | None:
    """The time of a row of a log or of stored state, if it has one. Stored rows are kept in that order."""
    if table in _LOG_TIMES:
        return _LOG_TIMES[table]
    columns = scope.con.sql(f"from {scope.in_file(table)}").columns
    return next((column for column in _STATE_TIMES if column in columns), None)


def from_time(scope: FileScope, table: str, start: datetime) -> str:
    """A query for a table's rows from `start` on, with those that have no time. DuckDB skips the older ones unread."""
    if not (column := time_column(scope, table)):
        return f"from {scope.in_file(table)}"
    # A story that was sent but never shown has no time of its own either.
    also = f"or clicked_at >= '{start.isoformat()}' or not is_shown" if table == "raw_impressions" else ""
    return f"from {scope.in_file(table)} where {column} >= '{start.isoformat()}' or {column} is null {also}"
