"""A file's rows, in batches, before any value is understood."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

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
LEFT_OUT = "#left out"  # why a line that is no row is passed over

_TYPE = re.compile(r"(?i)(?<=\w):(token|float|int(eger)?|long|double|str(ing)?|bool(ean)?|timestamp|date)(_seq)?$")


class EmptyFileError(NewsrecError):
    """A file has neither rows nor a header."""


@dataclass(frozen=True)
class Table:
    file: File
    columns: list[str]
    batches: Callable[[], Iterator[pl.DataFrame]]
    separator: str | None = None
    encoding: str | None = None  # of a text file that is not UTF-8

    def __post_init__(self) -> None:
        if len(self.columns) > MAX_COLUMNS:
            raise NewsrecError(f"{self.file} has {len(self.columns):,} columns; the limit is {MAX_COLUMNS:,}.")

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The first rows."""
        empty = pl.DataFrame(schema=dict.fromkeys(self.columns, pl.String))
        return next((batch.head(10_000) for batch in self.batches() if batch.height), empty)

    @property
    def header(self) -> list[str]:
        """The columns, with those nested in one field under that field's name. They tell one export from another."""
        roots = ((name, name.split(".")[0]) for name in self.columns)
        return list(
            dict.fromkeys(name if self.separator and root not in self.columns else root for name, root in roots)
        )


def header_score(cells: Sequence[str | None], named: Collection[str]) -> int:
    """How many known column names a row has."""
    return len({plain(_TYPE.sub("", cell)) for cell in cells if cell} & {*FIELD_BY_NAME, *map(plain, named), "id"})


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
    """A header's cells as distinct names on one line, with no type, none of which Polars would take for a pattern."""
    names: dict[str, str] = {}
    for place, cell in enumerate(cells, start=1):
        name = _TYPE.sub("", re.sub(r"\s*\n\s*", " ", cell or "").strip()).lstrip("#^*").strip() or f"column {place}"
        name = f"{name} ({place})" if name.lower() in names else name
        names[name.lower()] = name
    return list(names.values())
