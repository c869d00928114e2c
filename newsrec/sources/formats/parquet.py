"""Parquet. Values keep their types, a struct's fields are columns, and a row's line is its number."""

from collections.abc import Iterator

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.files import File
from newsrec.sources.formats.table import LINE, Table, column_names

BATCH_ROWS = 500_000
# A row may hold a whole reading history. Yet DuckDB stores fewer than 250,000 entries with only one thread.
NESTED_BATCH_ROWS = 30_000


def read_parquet(file: File) -> Table:
    try:
        file.content.seek(0)
        rows = pl.scan_parquet(file.content)
        while nested := [name for name, dtype in rows.collect_schema().items() if dtype == pl.Struct]:
            rows = rows.unnest(pl.selectors.by_name(nested), separator=".")
        names = rows.collect_schema().names()
        rows = rows.select(pl.nth(place).alias(name) for place, name in enumerate(column_names(names)))
        schema, height = rows.collect_schema(), rows.select(pl.len()).collect().item()
    except pl.exceptions.PolarsError as error:
        raise _damaged(file, error) from error
    size = NESTED_BATCH_ROWS if any(dtype.is_nested() for dtype in schema.dtypes()) else BATCH_ROWS

    def batches() -> Iterator[pl.DataFrame]:
        try:
            if height <= size:
                yield rows.with_row_index(LINE, 1).collect()
            else:
                yield from rows.with_row_index(LINE, 1).collect_batches(chunk_size=size)
        except pl.exceptions.PolarsError as error:
            raise _damaged(file, error) from error

    return Table(file, schema.names(), batches)


def _damaged(file: File, error: Exception) -> NewsrecError:
    return NewsrecError(f"{file} cannot be read as Parquet: {error}")
