"""What a layout says about a file: what it holds, and which column is which field."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.fields import Kind, find, find_all
from newsrec.sources.formats.table import LEFT_OUT, PROBLEM, Table

Rows = dict[Kind, pl.DataFrame]


@dataclass(frozen=True)
class Plan:
    """A column that is named nowhere here is stored as it is, under `extra`."""

    layout: str
    kind: Kind
    table: Table
    # Each field's column, which `prepare` may have made.
    columns: dict[str, str]
    # Columns of numbers that are kept by name, under `implicit_feedback` or `explicit_feedback`.
    bundles: dict[str, list[str]] = field(default_factory=dict)
    # Columns that `prepare` leaves in their final form.
    ready: tuple[str, ...] = ()
    # Changes a batch before its values are parsed. It may flag rows with `reject`.
    prepare: Callable[[pl.DataFrame], pl.DataFrame] = lambda batch: batch
    # Makes raw rows of a batch's sound, parsed rows, where they are not that already.
    finish: Callable[[pl.DataFrame], Rows] | None = None
    # Columns whose content `prepare` has moved into others.
    used: tuple[str, ...] = ()
    # Columns that must not be stored.
    unstored: tuple[str, ...] = ()

    def batches(self) -> Iterator[pl.DataFrame]:
        nothing = pl.lit(None, pl.String)
        for batch in self.table.batches():
            if batch.height:
                yield self.prepare(batch.with_columns(nothing.alias(n) for n in (PROBLEM, LEFT_OUT) if n not in batch))

    def others(self, columns: Iterable[str]) -> list[str]:
        """Those of these columns that go under `extra`. Some do although they are also read."""
        unkept = ("user_agent", "event_type") if self.kind == "ratings" else ("user_agent",)  # no raw column has these
        fields = (column for field, column in self.columns.items() if field not in unkept)
        bundled = (column for columns in self.bundles.values() for column in columns)
        taken = {*fields, *bundled, *self.ready, *self.used, *self.unstored}
        return [column for column in columns if column not in taken and not column.startswith("#")]


def reject(condition: pl.Expr | pl.Series, reason: str) -> pl.Expr:
    """Flag rows as bad. A row keeps its first reason."""
    return pl.col(PROBLEM).fill_null(pl.when(condition).then(pl.lit(reason)))


def has_columns(table: Table, *names: str) -> bool:
    return len(present(table, names)) == len(names)


def present(table: Table, names: Iterable[str]) -> list[str]:
    """Those of these columns that the file has, as it spells them."""
    return [column for name in names if (column := find(table.columns, [name]))]


def require(table: Table, layout: str, wanted: Mapping[str, str]) -> dict[str, str]:
    """The columns as the file spells them, or an error that names those that it lacks. A blank name is dropped."""
    wanted = {key: name for key, name in wanted.items() if name}
    found = find_all(table.columns, wanted)
    if missing := [name for key, name in wanted.items() if key not in found]:
        raise NewsrecError(f"{table.file} has the {layout} layout, but lacks the column(s) {', '.join(missing)}.")
    return found
