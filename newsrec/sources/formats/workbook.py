"""Excel and OpenDocument. Every value is text, and a row's line is its number in the sheet."""

import re
import struct
from collections.abc import Collection
from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile, is_zipfile

import fastexcel
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.progress import log
from newsrec.sources.files import File
from newsrec.sources.formats.table import (
    HEADER_LINES,
    LINE,
    EmptyFileError,
    Table,
    column_names,
    find_header,
    header_score,
)

MAX_CELLS = 50_000_000  # of a sheet, from its first cell to its farthest, since the empty ones take memory too

_FILLED_CELL = re.compile(rb"""[<:]c\b[^>]*?\sr=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_BINARY_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)
_LONG_NUMBER = r"^-?\d{16,}$"


def read_workbook(file: File, named: Collection[str]) -> Table:
    """The sheet with the most known column names, and below it any other sheets with the same header."""
    content = b"".join(file.chunks(2**24))
    if is_zipfile(BytesIO(content)):
        _check_extent(file, content)
    try:
        book = fastexcel.read_excel(content)
        sheets = {name: _read_sheet(book, name, named) for name in book.sheet_names}
    except fastexcel.FastExcelError as error:
        raise NewsrecError(f"{file} cannot be read as a workbook: {str(error).splitlines()[0]}") from error
    tables = {name: rows for name, rows in sheets.items() if rows is not None}
    if not tables:
        raise EmptyFileError(f"{file} is empty.")
    best = max(tables.values(), key=lambda rows: header_score(rows.columns, named))
    if others := [name for name, rows in tables.items() if rows.columns != best.columns]:
        log.info("Passing over sheets of %s with other columns: %s", file, ", ".join(others))
    return Table(file, best.columns[1:], lambda: (rows for rows in tables.values() if rows.columns == best.columns))


def _check_extent(file: File, content: bytes) -> None:
    """The reader lays out every cell up to the farthest, and ends the process if it cannot."""
    with suppress(BadZipFile), ZipFile(BytesIO(content)) as archive:
        for name in archive.namelist():
            if re.search(r"(?i)worksheets/[^/]+\.(xml|bin)$", name):
                rows, columns = _extent(archive.read(name), is_binary=name.endswith(".bin"))
                if rows * columns > MAX_CELLS:
                    raise NewsrecError(
                        f"{file} has a sheet that reaches to row {rows:,} and column {columns:,}; the limit is "
                        f"{MAX_CELLS:,} cells. Delete any stray cell far from the table, or save the sheet as CSV."
                    )


def _extent(sheet: bytes, is_binary: bool) -> tuple[int, int]:
    if is_binary:
        found = _BINARY_EXTENT.search(sheet)
        _, last_row, _, last_column = struct.unpack("<4I", found[1]) if found else (0, 0, 0, 0)
        return last_row + 1, last_column + 1
    cells = _FILLED_CELL.findall(sheet)
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), columns


def _read_sheet(book: fastexcel.ExcelReader, name: str, named: Collection[str]) -> pl.DataFrame | None:
    cells = pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string"))
    if cells.is_empty():
        return None
    start = find_header(cells.head(HEADER_LINES).rows(), named) + 1
    cells.columns = column_names(cells.row(start - 1))
    rows = cells.slice(start)
    if any(column.str.contains(_LONG_NUMBER).any() for column in rows):
        # A number cell keeps some 15 digits. Written as a float, a longer one cannot pass for a whole id.
        typed = pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=start, schema_sample_rows=None))
        rows = rows.with_columns(
            pl.when(number.abs() > 2**53).then(number.cast(pl.String)).otherwise(text).alias(text.name)
            for text, number in zip(rows, typed, strict=True)
            if number.dtype == pl.Float64
        )
    return rows.with_row_index(LINE, start + 1)
