"""CSV and TSV. Every value is text, and a line that cannot be split is reported, never guessed at."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

import polars as pl

from newsrec.sources.files import File
from newsrec.sources.formats.table import LINE, PROBLEM, TEXT, Table, column_names, find_header, header_score
from newsrec.sources.formats.text import (
    MAX_LINE_CHARACTERS,
    first_lines,
    line_batches,
    open_text,
    read_block,
    read_line,
)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def read_delimited(file: File, top: list[str], named: Collection[str]) -> Table:
    """A table with a header, which also tells the separator."""
    candidates = []
    for separator in ",;\t|":
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in top]
        index = find_header(rows, named)
        candidates.append((header_score(rows[index], named), len(rows[index]), separator, index, rows[index]))
    *_, separator, index, header = max(candidates, key=lambda candidate: candidate[:2])
    columns = column_names(header)
    return Table(file, columns, lambda: _batches(file, columns, separator, index + 1), separator)


def read_headerless(file: File, columns: list[str]) -> Table:
    """Tab-separated lines in which a quote is only a character."""

    def batches() -> Iterator[pl.DataFrame]:
        cells = pl.col("#cells")
        for lines in line_batches(file):
            yield lines.with_columns(pl.col(TEXT).str.split("\t").alias("#cells")).select(
                LINE,
                TEXT,
                pl.when(cells.list.len() != len(columns))
                .then(pl.format(_wrong_width("{}", len(columns)), cells.list.len()))
                .alias(PROBLEM),
                *(cells.list.get(place, null_on_oob=True).alias(name) for place, name in enumerate(columns)),
            )

    return Table(file, columns, batches, "\t")


def has_width(file: File, width: int) -> bool:
    """Whether no other number of tab-separated columns is more common at the top of the file."""
    widths = Counter(line.count("\t") + 1 for line in first_lines(file) if line.strip())
    return widths[width] == max(widths.values())


def _wrong_width(found: object, expected: int) -> str:
    return f"{found} column(s) where {expected} are expected"


def _batches(file: File, columns: list[str], separator: str, header_line: int) -> Iterator[pl.DataFrame]:
    """Polars reads the blocks in which every line is one well-formed row. It would silently pad or join other lines."""
    between = re.escape(separator).replace("\\\t", "\t")
    cell = f'(?:[^"{between}]*|"(?:[^"]|"")*")'
    is_regular = f"^{cell}(?:{between}{cell}){{{len(columns) - 1}}}$"
    schema = dict.fromkeys(columns, pl.String)
    first = header_line + 1
    with open_text(file) as stream:
        for _ in range(header_line):
            read_line(file, stream)
        while block := read_block(file, stream):
            lines = pl.read_lines(block).to_series()
            if len(columns) <= 200 and lines.str.contains(is_regular).all():
                rows = pl.read_csv(block, has_header=False, separator=separator, schema=schema)
                yield rows.with_row_index(LINE, first)
                first += len(lines)
            else:
                texts = [f"{line}\n" for line in lines.to_list()]
                records = list(_records(texts, lambda: read_line(file, stream), separator, len(columns), first))
                first += len(texts)
                head = {LINE: pl.UInt32, PROBLEM: pl.String, TEXT: pl.String}
                yield pl.DataFrame(records, head | schema, orient="row")


def _records(
    lines: list[str], more: Callable[[], str], separator: str, width: int, first: int
) -> Iterator[tuple[object, ...]]:
    """Split lines one row at a time. A quoted value may run past the block, which then grows by `more` lines."""
    place = 0

    def remaining() -> Iterator[str]:
        nonlocal place
        while place < len(lines) or (line := more()):
            if place == len(lines):
                lines.append(line)
            place += 1
            yield lines[place - 1]

    while place < len(lines):
        start, cells = place, []
        with suppress(csv.Error):
            cells = next(csv.reader(remaining(), delimiter=separator, strict=True, skipinitialspace=True))
        if not cells or (len(cells) != width and place > start + 1):  # a stray quote must not swallow the rows below
            place, cells = start + 1, lines[start].rstrip("\n").split(separator)
        if not "".join(cells).strip():
            continue
        if len(cells) == width or (len(cells) > width and not any(cells[width:])):
            yield (first + start, None, None, *cells[:width])
        else:
            problem = _wrong_width(len(cells), width)
            yield (
                first + start,
                problem,
                lines[start].rstrip("\n"),
                *(cells + [""] * width)[:width],
            )
