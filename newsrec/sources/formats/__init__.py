"""Reading a file of any format as a `Table`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources import values
from newsrec.sources.fields import find
from newsrec.sources.files import WORKBOOKS, File
from newsrec.sources.formats.delimited import read_delimited
from newsrec.sources.formats.json_lines import read_json
from newsrec.sources.formats.parquet import read_parquet
from newsrec.sources.formats.table import EmptyFileError, Table, column_names
from newsrec.sources.formats.text import texts
from newsrec.sources.formats.workbook import read_workbook

# By how they start.
DATABASES = {"SQLite": rb"SQLite format 3", "DuckDB": rb"(?s:.{8})DUCK"}
_OTHER_FORMATS = {
    "Avro": rb"Obj\x01",
    "XML": rb"(\xef\xbb\xbf)?\s*<(\?xml|rss|feed|urlset)",
    "HTML": rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype html|html|table))",
    "ORC": rb"ORC[\x00-\x1f]",
    "Arrow": rb"ARROW1",
    "PDF": rb"%PDF",
}


def read_table(file: File, named: Collection[str] = (), encoding: str | None = None) -> Table:
    """The file's table. `named` holds column names that the user gave, which help to find the header."""
    return _with_more_columns(_read(file, named, encoding), named)


def _read(file: File, named: Collection[str], encoding: str | None) -> Table:
    start, suffix = next(file.chunks(100), b""), Path(file.name).suffix
    if not start:
        raise EmptyFileError(f"{file} is empty.")
    for name, pattern in DATABASES.items():
        if re.match(pattern, start):
            raise NewsrecError(f'{file} is {name}. Say which rows to load, as with --query "select * from TABLE".')
    for name, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, start) or (suffix == ".xml" and name == "XML"):
            raise NewsrecError(
                f"{file} is {name}, which newsrec does not read. Export it as CSV, Parquet or JSON Lines."
            )
    if start.startswith(b"PAR1") or suffix == ".parquet":
        return read_parquet(file)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or suffix in WORKBOOKS - {".xls"}:
        return read_workbook(file, named)
    if not (text := next(filter(None, map(str.strip, texts(file, encoding, 2**12))), "")):
        raise EmptyFileError(f"{file} is empty.")
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'{\s*"|\[\s*[{\]]', text):
        return read_json(file, encoding, is_array=text.startswith("["))
    return read_delimited(file, encoding, named)


def _with_more_columns(table: Table, named: Collection[str]) -> Table:
    """With a column for each partition folder, and for each named field of a column that holds JSON objects."""
    folders = {name: value for name, value in table.file.partitions.items() if not find(table.columns, [name])}
    inner = {
        name: (column, "$" + "".join(f"['{key}']" for key in re.sub(r"['\\]", "", name).split(".")[1:]))
        for name in named
        if not find(table.columns, [name]) and (column := find(table.columns, [name.split(".")[0]]))
        if _holds_objects(table, column)
    }
    if not folders and not inner:
        return table
    columns = column_names([*table.columns, *folders, *inner])

    def batches() -> Iterator[pl.DataFrame]:
        for batch in table.batches():
            more = [pl.lit(value, pl.String) for value in folders.values()]
            more += [pl.lit(values.texts(batch[column]).str.json_path_match(path)) for column, path in inner.values()]
            names = columns[len(table.columns) :]
            yield batch.with_columns(column.alias(name) for column, name in zip(more, names, strict=True))

    return replace(table, columns=columns, batches=batches)


def _holds_objects(table: Table, column: str) -> bool:
    return any(values.texts(batch[column]).str.starts_with("{").any() for batch in table.batches())
