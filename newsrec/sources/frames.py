"""Rows that are in no file, saved as Parquet a batch at a time, so that they are then read as a file is."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

import duckdb
import polars as pl
from polars.io.plugins import register_io_source

from newsrec.errors import NewsrecError
from newsrec.warehouse.connection import quoted

# DuckDB's types that Polars cannot take, or takes as bytes.
_ODD_TYPE = re.compile(r"\b(INTERVAL|TIME WITH TIME ZONE|BIT|BIGNUM|UNION|VARIANT|MAP|GEOMETRY)\b")
_NESTED_TYPES = {"array", "list", "map", "struct", "variant"}


def is_frame(item: object) -> bool:
    return isinstance(item, pl.LazyFrame) or hasattr(item, "__arrow_c_stream__") or hasattr(item, "columns")


def from_batches(batches: Iterator[pl.DataFrame], schema: pl.Schema) -> pl.LazyFrame:
    """A frame that can be saved, once. It must not be filtered or cut, since the batches would not be."""
    return register_io_source(lambda *_: batches, schema=schema)


def save(frame: Any, content: IO[bytes]) -> None:
    """Write a Polars or pandas frame, a DuckDB relation or an Arrow table."""
    with ExitStack() as stack:
        if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
            if not isinstance(frame, duckdb.DuckDBPyRelation):
                frame = _as_relation(frame, stack.enter_context(duckdb.connect()))
            frame = pl.scan_arrow_c_stream(_with_plain_types(frame))
        frame.lazy().sink_parquet(content)
    content.flush()


def _as_relation(frame: Any, con: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
    if hasattr(frame, "reset_index"):  # Polars would ask for pyarrow
        return con.from_df(frame.reset_index(drop=not any(frame.index.names)))
    if hasattr(frame, "__arrow_c_stream__"):
        return con.from_arrow(frame)
    raise NewsrecError(
        f"load takes paths, Polars or pandas frames, DuckDB relations and Arrow tables, not {type(frame).__name__}."
    )


def _with_plain_types(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    relation = relation.select("*")  # which gives a repeated name a number
    columns = []
    for name, kind in zip(map(quoted, relation.columns), relation.types, strict=True):
        cast = "::json" if kind.id in _NESTED_TYPES else "::varchar"
        columns.append(f"{name}{cast if _ODD_TYPE.search(str(kind)) else ''} as {name}")
    return relation.select(", ".join(columns))
