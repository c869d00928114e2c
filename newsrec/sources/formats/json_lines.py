"""JSON Lines, or one JSON array of objects. Every value is text; a nested one stays JSON."""

import json
from collections.abc import Iterator

import duckdb
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.files import File
from newsrec.sources.formats.table import LINE, PROBLEM, TEXT, Table, column_names
from newsrec.sources.formats.text import line_batches, open_text
from newsrec.warehouse.connection import Connection

_OBJECTS = f"""
    select *, case when json_valid("{TEXT}") and regexp_matches("{TEXT}", '^\\s*[{{]') then "{TEXT}" end as object
    from lent_rows
"""


def read_json(file: File) -> Table:
    keys: dict[str, None] = {}
    for lines in _objects(file):
        found = _query(lines, f"select distinct json_keys(object) as names from ({_OBJECTS}) order by 1")
        keys |= dict.fromkeys(found["names"].explode().drop_nulls())
    if not keys:
        raise NewsrecError(f"{file} is not JSON Lines: no line of it is a whole JSON object.")
    columns = column_names(list(keys))
    pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]

    def batches() -> Iterator[pl.DataFrame]:
        for lines in _objects(file):
            cells = _query(lines, f"select json_extract_string(object, $1) from ({_OBJECTS})", pointers).to_series()
            yield lines.with_columns(
                pl.when(cells.is_null()).then(pl.lit("not a JSON object")).alias(PROBLEM),
                *(cells.list.get(place).alias(name) for place, name in enumerate(columns)),
            )

    return Table(file, columns, batches)


def _query(lines: pl.DataFrame, query: str, *params: object) -> pl.DataFrame:
    with duckdb.connect() as con, Connection(con).lend(lines):
        return Connection(con).frame(query, *params)


def _objects(file: File) -> Iterator[pl.DataFrame]:
    with open_text(file) as stream:
        if not stream.read(1000).lstrip().startswith("["):
            yield from line_batches(file)
            return
        stream.seek(0)
        try:
            records = json.load(stream)
        except (json.JSONDecodeError, RecursionError) as error:
            raise NewsrecError(f"{file} is not valid JSON: {error}") from error
    yield pl.DataFrame({TEXT: pl.Series(map(json.dumps, records), dtype=pl.String)}).with_row_index(LINE, 1)
