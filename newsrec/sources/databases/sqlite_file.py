"""A query's rows from an SQLite file. A column there may mix types, so every value is taken as text."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.databases.cursors import fetched


@contextmanager
def rows(path: Path, query: str) -> Iterator[pl.LazyFrame]:
    try:
        # Polars fetches the batches on a thread of its own.
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False)) as con:
            con.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH and VACUUM INTO could still write other files
            cursor = con.execute(query)
            if not cursor.description:
                raise NewsrecError(f"The query failed in {path}: it must be one SELECT.")

            def fetch(count: int) -> list[list[str | None]]:
                return [[_text(value) for value in row] for row in cursor.fetchmany(count)]

            names = [name for name, *_ in cursor.description]
            yield fetched(fetch, names, [pl.String()] * len(names))
    except sqlite3.Error as error:
        raise NewsrecError(f"The query failed in {path}: {error}") from error


def _text(value: object) -> str | None:
    return None if value is None else value.hex() if isinstance(value, bytes) else str(value)
