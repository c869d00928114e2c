"""A file's rows, in batches, before any value is understood."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import FIELD_BY_NAME, plain
from newsrec.sources.files import File

MAX_COLUMNS = 2_000
HEADER_LINES = 100  # the header is looked for this far down

# Columns that a batch has besides the file's own. Only LINE is always there.
LINE = "#line"
PROBLEM = "#problem"  # why the row is bad
TEXT = "#text"  # the line as it stands, where it could not be split
LEFT_OUT = "#left out"  # why a sound row is of no use


@dataclass(frozen=True)
class Table:
    file: File
    columns: list[str]
    batches: Callable[[], Iterator[pl.DataFrame]]
    separator: str | None = None

    def __post_init__(self) -> None:
        if len(self.columns) > MAX_COLUMNS:
            raise NewsrecError(f"{self.file} has {len(self.columns):,} columns; the limit is {MAX_COLUMNS:,}.")


def header_score(cells: Sequence[str | None], named: Collection[str]) -> int:
    """How many known column names a row has."""
    return len({plain(cell) for cell in cells if cell} & {*FIELD_BY_NAME, *map(plain, named), "id"})


def find_header(rows: Sequence[Sequence[str | None]], named: Collection[str]) -> int:
    """Which row is the header, below any titles and comments.

    It has the most known names. If no row has two, it is the first that is as full as most are.
    """
    scores = [header_score(row, named) for row in rows]
    if max(scores) >= 2:
        best = [index for index, score in enumerate(scores) if score == max(scores)]
        return min(best, key=lambda index: (rows[index][0] or "").startswith("#"))
    widths = [sum(bool(cell and cell.strip()) for cell in row) for row in rows]
    usual = max(Counter(widths).items(), key=lambda item: (item[0] > 1, item[1], item[0]))[0]
    return next(index for index, width in enumerate(widths) if width >= usual)


def column_names(cells: Sequence[str | None]) -> list[str]:
    """A header's cells as distinct names, none of which Polars would take for a pattern."""
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, start=1):
        name = (cell or "").strip().lstrip("#^*").strip() or f"column {place}"
        names[f"{name} ({place})" if name in names else name] = None
    return list(names)
