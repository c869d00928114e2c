"""CSV and TSV. Every value is text, and a line that cannot be split is reported, never guessed at."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from itertools import count
from typing import Any

import polars as pl

from newsrec.sources.files import File
from newsrec.sources.formats.table import LINE, PROBLEM, TEXT, Table, column_names, find_header, header_score
from newsrec.sources.formats.text import MAX_LINE_CHARACTERS, blocks, first_lines, line_batches, lines_of

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def read_delimited(file: File, encoding: str | None, named: Collection[str]) -> Table:
    """A table with a header, which also tells the separator."""
    top, candidates = first_lines(file, encoding), []
    for separator in ",;\t|":
        rows, ends = zip(*(_Lines(top, separator).row_at(place) for place in range(len(top))), strict=True)
        index = find_header(rows, named)
        candidates.append((header_score(rows[index], named), len(rows[index]), separator, ends[index], rows[index]))
    *_, separator, header_line, header = max(candidates, key=lambda candidate: candidate[:2])
    columns = column_names(header)
    return Table(
        file, columns, lambda: _batches(blocks(file, encoding), columns, separator, header_line), separator, encoding
    )


def without_header(table: Table, columns: list[str]) -> Table:
    """The same file as tab-separated lines, in which a quote is only a character."""

    def batches() -> Iterator[pl.DataFrame]:
        return (_split(lines, columns, "\t") for lines in line_batches(table.file, table.encoding))

    return replace(table, columns=columns, batches=batches, separator="\t")


def has_width(table: Table, width: int) -> bool:
    """Whether no other number of tab-separated columns is more common at the top of the file."""
    widths = Counter(line.count("\t") + 1 for line in first_lines(table.file, table.encoding) if line.strip())
    return widths[width] == max(widths.values())


def _batches(texts: Iterator[str], columns: list[str], separator: str, header_line: int) -> Iterator[pl.DataFrame]:
    first = 1
    for block in texts:
        skipped = max(header_line + 1 - first, 0)
        if '"' in block:
            lines = _Lines(list(StringIO(block)), separator, texts)
            rows = lines.rows(columns, first, skipped)
            first += len(lines.lines)
        else:  # with no quotes there is nothing to parse
            numbered = lines_of(block, first)
            rows = _split(numbered.slice(skipped), columns, separator)
            first += numbered.height
        yield rows


def _split(lines: pl.DataFrame, columns: list[str], separator: str) -> pl.DataFrame:
    cells = lines[TEXT].str.splitn(separator, len(columns) + 1).struct.rename_fields([*columns, "#more"])
    rows = lines.hstack(cells.struct.unnest())
    is_bad = (rows[columns[-1]].is_null() | rows["#more"].str.contains(f"[^{separator} ]")).fill_null(False)
    if not is_bad.any():
        return rows.drop("#more", TEXT)
    found = pl.col(TEXT).str.count_matches(separator, literal=True) + 1
    return rows.drop("#more").with_columns(
        pl.when(is_bad).then(pl.format(_wrong_width("{}", len(columns)), found)).alias(PROBLEM),
        pl.when(is_bad).then(TEXT),
    )


def _wrong_width(found: object, expected: int) -> str:
    return f"{found} column(s) where {expected} are expected"


class _Lines:
    """Lines that may hold quotes. A quoted value may run past the last, and then the next of `more` is added."""

    def __init__(self, lines: list[str], separator: str, more: Iterable[str] = ()) -> None:
        self.lines, self._separator, self._more = lines, separator, iter(more)

    def rows(self, columns: list[str], first: int, place: int) -> pl.DataFrame:
        """The rows from the line at `place` on. The first of all the lines has the number `first`."""
        width, schema = len(columns), dict.fromkeys(columns, pl.String)
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows = list(self._reader(iter(self.lines[place:])))
        if len(rows) == len(self.lines) - place and set(map(len, rows)) == {width}:  # each line is one whole row
            return pl.DataFrame(list(zip(*rows, strict=True)), schema, orient="col").with_row_index(LINE, first + place)
        records = []
        while place < len(self.lines):
            cells, end = self.row_at(place, width)
            fits = len(cells) >= width and not any(cells[width:])
            problem = (None, None) if fits else (_wrong_width(len(cells), width), self.lines[place].rstrip("\n"))
            records.append((first + place, *problem, *(cells + [""] * width)[:width]))
            place = end
        return pl.DataFrame(records, {LINE: pl.UInt32, PROBLEM: pl.String, TEXT: pl.String} | schema, orient="row")

    def row_at(self, place: int, width: int | None = None) -> tuple[list[str], int]:
        """The cells of the row that starts here, and where the next starts. Quotes are doubled, or else escaped."""
        one_line = None
        for escape in (None, "\\"):
            with suppress(csv.Error):
                reader = self._reader(self._from(place), escape)
                cells = next(reader) or [""]
                if width in (None, len(cells)):
                    return cells, place + reader.line_num
                one_line = one_line or (cells if reader.line_num == 1 else None)
        # A stray quote must not swallow the rows below.
        return one_line or self.lines[place].rstrip("\n").split(self._separator), place + 1

    def _reader(self, lines: Iterator[str], escape: str | None = None) -> Any:
        return csv.reader(lines, delimiter=self._separator, escapechar=escape, strict=True, skipinitialspace=True)

    def _from(self, start: int) -> Iterator[str]:
        for place in count(start):
            if place == len(self.lines):
                self.lines += StringIO(next(self._more, ""))
            if place == len(self.lines):
                return
            yield self.lines[place]
