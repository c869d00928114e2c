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
    layout: str
    kind: Kind
    table: Table
    # Each field's column, which `prepare` may have made.
    columns: dict[str, str]
    # Columns that are kept by name, under `extra`, `implicit_feedback` or `explicit_feedback`.
    bundles: dict[str, list[str]] = field(default_factory=dict)
    # Columns that `prepare` made in their final form.
    ready: tuple[str, ...] = ()
    # Changes a batch before its values are parsed. It may flag rows with `reject` and `leave_out`.
    prepare: Callable[[pl.DataFrame], pl.DataFrame] = lambda batch: batch
    # Makes raw rows of a batch's sound, parsed rows, where they are not that already.
    finish: Callable[[pl.DataFrame], Rows] | None = None

    def __post_init__(self) -> None:
        has_reader = self.columns.keys() & {"user_id", "cookie_id"}
        if self.kind in ("ratings", "events") and not (has_reader and "article_id" in self.columns):
            raise NewsrecError(f"{self.table.file} cannot be read without a column for both user_id and article_id.")

    def batches(self) -> Iterator[pl.DataFrame]:
        nothing = pl.lit(None, pl.String)
        for batch in self.table.batches():
            if batch.height:
                yield self.prepare(batch.with_columns(nothing.alias(n) for n in (PROBLEM, LEFT_OUT) if n not in batch))


def reject(condition: pl.Expr | pl.Series, reason: str) -> pl.Expr:
    """Flag rows as bad. A row keeps its first reason."""
    return pl.col(PROBLEM).fill_null(pl.when(condition).then(pl.lit(reason)))


def leave_out(condition: pl.Expr | pl.Series, reason: str | pl.Expr) -> pl.Expr:
    """Flag sound rows as of no use."""
    return pl.col(LEFT_OUT).fill_null(pl.when(condition).then(pl.lit(reason) if isinstance(reason, str) else reason))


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
