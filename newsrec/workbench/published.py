"""What the two kinds of published copy share."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

import duckdb

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import Connection, quoted
from newsrec.warehouse.install import installed_views
from newsrec.workbench.shared_inputs import with_shared_inputs

ALLOWED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
STAMPED = {"file_info": "select format_version, release, timezone('UTC', now()) as published_at from file_info"}


def compute(db: Connection, names: Iterable[str]) -> None:
    """Make temporary tables of these views and of the cached views that they read, so that none is computed twice."""
    for name in with_shared_inputs(installed_views(db), names, db.value("select task from settings")):
        try:
            db.execute(f"create temp table {quoted(name)} as from {quoted(name)}")
        except (duckdb.DataError, duckdb.ProgrammingError, duckdb.PermissionException) as error:
            raise NewsrecError(f"Nothing is published, as the view {name} fails. {error}") from error
