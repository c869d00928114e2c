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
        gone = loaded.filter(pl.col("source_id").is_in(ids))
        for table in (*(f"raw_{table}" for table in TABLES.values()), "rejected_rows", "source_revisions", "sources"):
            warehouse.execute(f"delete from {table} where source_id in (select unnest($1))", ids)
        warehouse.execute("delete from source_revisions where revised_source_id in (select unnest($1))", ids)
        for kind in gone["kind"].unique():
            resettle(warehouse, kind)
        settle_file(warehouse)
    return gone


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
