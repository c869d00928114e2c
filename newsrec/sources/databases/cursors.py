"""The rows of a Python database cursor, in batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import polars as pl

from newsrec.sources.formats.table import column_names
from newsrec.sources.frames import from_batches

BATCH_ROWS = 20_000


def fetched(
    fetch: Callable[[int], Sequence[Sequence[Any]]], names: Sequence[str], types: Sequence[pl.DataType]
) -> pl.LazyFrame:
    schema = pl.Schema(zip(column_names(names), types, strict=True))

    def batches() -> Iterator[pl.DataFrame]:
        while rows := fetch(BATCH_ROWS):
            yield pl.DataFrame(dict(zip(schema, zip(*rows, strict=True), strict=True)), schema)

    return from_batches(batches(), schema)
