"""JSON Lines, or one JSON array of objects. Every value is text. An object's fields are columns; a list stays JSON."""

import json
from collections.abc import Iterator
from typing import Any

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.files import File
from newsrec.sources.formats.table import LINE, PROBLEM, TEXT, EmptyFileError, Table, column_names
from newsrec.sources.formats.text import line_batches, texts
from newsrec.warehouse.connection import Connection

MOST_NESTED_FIELDS = 300  # an object with more is data keyed by its names, and stays JSON
DEEPEST_FIELD = 5

_OBJECTS = f"""
    select *, case when json_valid("{TEXT}") and regexp_matches("{TEXT}", '^\\s*[{{]') then "{TEXT}" end as object
    from lent_rows
"""
_SHAPES = f"""
    select json_structure(object)::varchar as shape from ({_OBJECTS}) where object is not null
    group by all order by min("{LINE}")
"""

Fields = dict[str, Any]  # by name, the fields below each


def read_json(file: File, encoding: str | None, is_array: bool) -> Table:
    array = _array(file, encoding) if is_array else None

    def objects() -> Iterator[pl.DataFrame]:
        return line_batches(file, encoding) if array is None else array.iter_slices(20_000)

    fields: Fields = {}
    for lines in objects():
        for shape in _query(lines, _SHAPES)["shape"]:
            _add(fields, json.loads(shape), 1)
    if not fields:
        raise NewsrecError(f"{file} is not JSON Lines: no line of it is a whole JSON object.")
    paths = list(_paths(fields))
    columns = column_names([".".join(path) for path in paths])
    pointers = ["".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path) for path in paths]

    def batches() -> Iterator[pl.DataFrame]:
        for lines in objects():
            cells = _query(lines, f"select json_extract_string(object, $1) from ({_OBJECTS})", pointers).to_series()
            yield lines.with_columns(
                pl.when(cells.is_null()).then(pl.lit("not a JSON object")).alias(PROBLEM),
                *(cells.list.get(place).alias(name) for place, name in enumerate(columns)),
            )

    return Table(file, columns, batches, encoding=encoding)


def _add(fields: Fields, shape: Fields, depth: int) -> None:
    """Add an object's fields to those seen. The name None marks a field that has held a value of its own."""
    for name, value in shape.items():
        below = fields.setdefault(name, {})
        if isinstance(value, dict) and depth < DEEPEST_FIELD:
            _add(below, value, depth + 1)
        elif value not in ("NULL", "JSON"):
            below[None] = {}


def _paths(fields: Fields) -> Iterator[tuple[str, ...]]:
    for name, below in fields.items():
        if not below or None in below or len(below) > MOST_NESTED_FIELDS:
            yield (name,)
        else:
            yield from ((name, *path) for path in _paths(below))


def _query(lines: pl.DataFrame, query: str, *params: object) -> pl.DataFrame:
    with duckdb.connect() as con, Connection(con).lend(lines):
        return Connection(con).frame(query, *params)


def _array(file: File, encoding: str | None) -> pl.DataFrame:
    try:
        records = json.loads("".join(texts(file, encoding)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise NewsrecError(f"{file} is not valid JSON: {error}") from error
    if not records:
        raise EmptyFileError(f"{file} is empty.")
    return pl.DataFrame({TEXT: pl.Series(map(json.dumps, records), dtype=pl.String)}).with_row_index(LINE, 1)
