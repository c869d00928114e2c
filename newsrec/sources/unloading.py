"""Taking loaded files out again."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.sources.decisions import Decisions
from newsrec.sources.files import is_address
from newsrec.sources.logs import LOGS, TABLES
from newsrec.sources.settling import settle
from newsrec.warehouse.definitions import statement
from newsrec.warehouse.file import open_warehouse

Source = int | PathLike

_LISTED = "source_id in (select unnest($1::integer[]))"
_RECORDS = {
    "stories": "coalesce(article_id, page)",
    "readers": "user_id",
    "ratings": "row_id",
    "events": "row_id",
    "impressions": "hash(user_id, impression_id, placement, shown_at)",
    "histories": "history_id",
}


def unload(sources: Source | Iterable[Source], *, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """Remove sources, each named by its `source_id` or by the file, folder or glob that it was loaded from.

    Rows that another file has too stay, and rows that these had replaced count again. Stored runs are kept.
    Returns the sources, each with the number of its records that were `removed`.
    """
    names = [sources] if isinstance(sources, int | str | os.PathLike) else list(sources)
    with open_warehouse(db) as warehouse, warehouse.transaction():
        loaded = warehouse.frame("select source_id, path, kind, records, loaded_at from sources order by source_id")
        ids = sorted({source_id for name in names for source_id in _named(loaded, str(name))})
        decisions = Decisions(warehouse)
        removed = remove_sources(decisions, ids)
        settle(decisions)
    gone = loaded.filter(pl.col("source_id").is_in(ids))
    return gone.with_columns(removed=pl.col("source_id").replace_strict(removed, default=0, return_dtype=pl.Int64))


def remove_sources(decisions: Decisions, ids: list[int]) -> dict[int, int]:
    """Delete these sources, and the rows that no other has. Returns how many records each took with it."""
    db, removed = decisions.db, dict.fromkeys(ids, 0)
    kinds = dict(db.rows(f"select source_id, kind from sources where {_LISTED}", ids))
    db.execute(f"delete from repeated_rows where {_LISTED}", ids)
    for kind, name in TABLES.items():
        table, log = f"raw_{name}", LOGS.get(kind)
        if log:
            touched = f"{_LISTED} or revised_by in (select unnest($1::integer[]))"
            decisions.touch(log, touched, ids)
            db.execute(f"update {table} set revised_by = null where revised_by in (select unnest($1::integer[]))", ids)
        else:
            decisions.touch_others(table, _LISTED, ids)
        db.execute(
            f"""
            update {table} as stored set source_id = heirs.source_id from ({statement("load/heirs")}) as heirs
            where stored.row_id = heirs.row_id and stored.{_LISTED}
            """,
            ids,
            table,
        )
        counts = db.rows(
            f"select source_id, count(distinct {_RECORDS[kind]}) from {table} where {_LISTED} group by 1", ids
        )
        for source_id, count in counts:
            removed[source_id] += count if log or kinds[source_id] == kind else 0
        db.execute(f"delete from {table} where {_LISTED}", ids)
    for table in ("rejected_rows", "sources"):
        db.execute(f"delete from {table} where {_LISTED}", ids)
    return removed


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
        name = "that address" if is_address(name) else name  # which may hold a password
        raise NewsrecError(f"Nothing was loaded from '{name}'. See what was with: newsrec sql \"from sources\"")
    return found
