"""A query's rows from a DuckDB file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.warehouse.file import connect


@contextmanager
def rows(path: Path, query: str) -> Iterator[duckdb.DuckDBPyRelation]:
    with TemporaryDirectory(prefix="newsrec-") as spill, connect(path, read_only=True, spill=Path(spill)) as con:
        try:
            if [statement.type.name for statement in con.extract_statements(query)] != ["SELECT"]:
                raise NewsrecError(f"The query failed in {path}: it must be one SELECT.")
            yield con.sql(query)
        except duckdb.PermissionException as error:
            raise NewsrecError(
                f"The query in {path} reaches for another file, which is not allowed. Load that file itself, or "
                f"in Python pass a relation from your own connection. {error}"
            ) from error
        except (duckdb.Error, pl.exceptions.PolarsError) as error:
            raise NewsrecError(f"The query failed in {path}: {error}") from error
