"""Excel and OpenDocument. Every value is text, and a row's line is its number in the sheet."""

from collections.abc import Collection

import fastexcel
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.progress import log
from newsrec.sources.files import File
from newsrec.sources.formats.table import HEADER_LINES, LINE, Table, column_names, find_header, header_score


def read_workbook(file: File, named: Collection[str]) -> Table:
    """The sheet with the most known column names, and below it any other sheets with the same header."""
    try:
        book = fastexcel.read_excel(file.content.read_bytes())
        sheets = {
            name: pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string"))
            for name in book.sheet_names
        }
    except fastexcel.FastExcelError as error:
        raise NewsrecError(f"{file} cannot be read as a workbook: {str(error).splitlines()[0]}") from error
    tables = {name: _below_header(cells, named) for name, cells in sheets.items() if not cells.is_empty()}
    if not tables:
        raise NewsrecError(f"{file} is empty.")
    best = max(tables.values(), key=lambda rows: header_score(rows.columns, named))
    if others := [name for name, rows in tables.items() if rows.columns != best.columns]:
        log.info("Passing over sheets of %s with other columns: %s", file, ", ".join(others))
    return Table(file, best.columns[1:], lambda: (rows for rows in tables.values() if rows.columns == best.columns))


def _below_header(cells: pl.DataFrame, named: Collection[str]) -> pl.DataFrame:
    index = find_header(cells.head(HEADER_LINES).rows(), named)
    cells.columns = column_names(cells.row(index))
    return cells.with_row_index(LINE, 1).slice(index + 1)
