"""Taking loaded files out again."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.sources.settling import resettle, settle_file
from newsrec.sources.writer import TABLES
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import open_warehouse

Source = int | PathLike


def unload(sources: Source | Iterable[Source], *, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Remove sources, each named by its `source_id` or by the file, folder or glob that it was loaded from.

    Rows that they had replaced count again. Stored runs are kept. Returns the sources that were removed.
    """
    names = [sources] if isinstance(sources, int | str | os.PathLike) else list(sources)
    with open_warehouse(db) as warehouse, warehouse.transaction():
        loaded = warehouse.frame("select source_id, path, kind, records, loaded_at from sources order by source_id")
        ids = sorted({source_id for name in names for source_id in _named(loaded, str(name))})
        remove_sources(warehouse, ids)
        settle_file(warehouse)
    return loaded.filter(pl.col("source_id").is_in(ids))


def remove_sources(db: Connection, ids: list[int]) -> None:
    """Delete these sources' rows, and let the rows that they had replaced count again."""
    chosen = "in (select unnest($1))"
    kinds = db.rows(f"select distinct kind from sources where source_id {chosen}", ids)
    for table in (*(f"raw_{table}" for table in TABLES.values()), "rejected_rows", "source_revisions", "sources"):
        db.execute(f"delete from {table} where source_id {chosen}", ids)
    db.execute(f"delete from source_revisions where revised_source_id {chosen}", ids)
    for (kind,) in kinds:
        resettle(db, kind)


def _named(loaded: pl.DataFrame, name: str) -> list[int]:
    paths = dict(loaded.select("source_id", "path").iter_rows())
    if name.isdecimal() and int(name) in paths:
        return [int(name)]
    named = Path(name).expanduser()
    places = (named, named.resolve(), named.parent.resolve() / named.name) if name else ()
    found = [
        source_id
        for source_id, path in paths.items()
        if any(Path(path).is_relative_to(place) or fnmatchcase(path, str(place)) for place in places)
    ]
    if not found:
        raise NewsrecError(f"Nothing was loaded from '{name}'. See what was with: newsrec sql \"from sources\"")
    return found
