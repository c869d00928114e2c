"""Excel and OpenDocument. Every value is text, and a row's line is its number in the sheet."""

from collections.abc import Collection

import fastexcel
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.progress import log
from newsrec.sources.files import File
from newsrec.sources.formats.table import HEADER_LINES, LINE, Table, column_names, find_header, header_score

_LONG_NUMBER = r"^-?\d{16,}$"


def read_workbook(file: File, named: Collection[str]) -> Table:
    """The sheet with the most known column names, and below it any other sheets with the same header."""
    try:
        book = fastexcel.read_excel(file.content.read_bytes())
        sheets = {name: _read_sheet(book, name, named) for name in book.sheet_names}
    except fastexcel.FastExcelError as error:
        raise NewsrecError(f"{file} cannot be read as a workbook: {str(error).splitlines()[0]}") from error
    tables = {name: rows for name, rows in sheets.items() if rows is not None}
    if not tables:
        raise NewsrecError(f"{file} is empty.")
    best = max(tables.values(), key=lambda rows: header_score(rows.columns, named))
    if others := [name for name, rows in tables.items() if rows.columns != best.columns]:
        log.info("Passing over sheets of %s with other columns: %s", file, ", ".join(others))
    return Table(file, best.columns[1:], lambda: (rows for rows in tables.values() if rows.columns == best.columns))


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
