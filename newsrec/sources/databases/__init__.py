"""`load --query`: the rows that a query gives in another database, as a file like any other.

Each engine's module has a context manager `rows(source, query)`, which cannot change the source.
"""

import hashlib
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from newsrec.errors import NewsrecError
from newsrec.progress import step
from newsrec.sources.databases import duckdb_file, postgres, sqlite_file
from newsrec.sources.files import File, Inputs, each_input, expand, is_address, saved_file
from newsrec.sources.formats import DATABASES

_FILES = {"DuckDB": duckdb_file.rows, "SQLite": sqlite_file.rows}


def with_results(inputs: Inputs, queries: list[str]) -> list[File]:
    """The files of these inputs, with the result of each query in place of each database."""
    if not all(query.strip(" \t\n;") for query in queries):
        raise NewsrecError("--query is empty. Give one SELECT, such as: select * from page_views")
    # Every name is checked before any query is run.
    sources: list[File | postgres.Address] = []
    for item in each_input(inputs):
        sources += [postgres.Address.of(str(item))] if is_address(item) else expand(item)
    engines = [_engine(source) for source in sources]
    if not any(engines):
        raise NewsrecError("--query needs a DuckDB or SQLite file, or a PostgreSQL address, and none was named.")
    files: list[File] = []
    for source, rows in zip(sources, engines, strict=True):
        if rows:
            files += [_fetched(source.path, query, rows(query)) for query in queries]
        elif isinstance(source, File):
            files.append(source)
    return files


def _engine(source: File | postgres.Address) -> Callable[[str], AbstractContextManager[Any]] | None:
    """What runs a query there; None for a file that is no database."""
    if isinstance(source, postgres.Address):
        return partial(postgres.rows, source)
    start = next(source.chunks(100), b"")
    source.close()
    return next((partial(rows, source.path) for name, rows in _FILES.items() if re.match(DATABASES[name], start)), None)


def _fetched(database: Path, query: str, rows: AbstractContextManager[Any]) -> File:
    """A query goes by a hash, since its text may name readers or hold a secret."""
    name = hashlib.sha256(" ".join(query.split()).encode(errors="replace")).hexdigest()[:8]
    with step(f"Querying {database}", is_minor=True), rows as frame:
        return saved_file(frame, database / "query" / name)
