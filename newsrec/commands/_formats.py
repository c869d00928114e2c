"""A frame as text: a table, CSV or JSON. DuckDB spells the values, so each type reads as it does in SQL."""

import json
import math
import re
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

import duckdb
import polars as pl
from rich.cells import cell_len

from newsrec.warehouse.connection import Connection, quoted

_ROWS_AT_ONCE = 100_000
_NARROWEST_WRAP = 24
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_FORMULA = r"^(\s*[-=+@]|[\t\r])"
_NUMBER = r"^[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def render(frame: pl.DataFrame, format: str, *, exact: bool, width: int) -> Iterator[str]:
    """The text, a piece at a time. A table wraps long cells to fit `width` if it can, and never cuts them."""
    if not frame.width:
        yield "[]\n" if format == "json" else ""
    elif format == "json":
        yield from _json(frame)
    elif format == "csv":
        yield from _csv(frame)
    else:
        yield from _table(frame, exact, width)


def _select(frame: pl.DataFrame, columns: str) -> pl.DataFrame:
    with duckdb.connect() as con:
        db = Connection(con)
        db.execute("set timezone = 'UTC'")
        with db.lend(frame) as rows:
            return db.frame(f"select {columns} from {rows}")


def _as_text(frame: pl.DataFrame) -> pl.DataFrame:
    """Every column as text; lists, structs and maps as JSON."""
    columns = (
        f"{'to_json' if kind.is_nested() else ''}(#{place})::varchar as {quoted(name)}"
        for place, (name, kind) in enumerate(frame.schema.items(), start=1)
    )
    return _select(frame, ", ".join(columns))


def _json(frame: pl.DataFrame) -> Iterator[str]:
    fields = (
        f"{quoted(name)} := " + (f"replace(#{place}::varchar, ' ', 'T')" if kind == pl.Datetime else f"#{place}")
        for place, (name, kind) in enumerate(frame.schema.items(), start=1)
    )
    objects = _select(frame, f"to_json(struct_pack({', '.join(fields)}))").to_series()
    yield "["
    for start in range(0, len(objects), _ROWS_AT_ONCE):
        yield ",\n" * bool(start) + ",\n".join(map(_without_nan, objects.slice(start, _ROWS_AT_ONCE)))
    yield "]\n"


def _without_nan(text: str) -> str:
    """JSON has no NaN or infinity, so they become null."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    return json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False, separators=(",", ":"))


def _csv(frame: pl.DataFrame) -> Iterator[str]:
    cells = (
        column if kind.is_numeric() else _defused(column)
        for column, kind in zip(_as_text(frame), frame.dtypes, strict=True)
    )
    yield pl.DataFrame([list(_defused(pl.Series(frame.columns)))], orient="row").write_csv(include_header=False)
    for rows in pl.DataFrame(list(cells)).iter_slices(_ROWS_AT_ONCE):
        yield rows.write_csv(include_header=False)


def _defused(texts: pl.Series) -> pl.Series:
    """An apostrophe goes before text that a spreadsheet would run as a formula. A signed number is no formula."""
    is_formula = texts.str.contains(_FORMULA) & ~texts.str.contains(_NUMBER)
    return ("'" + texts).zip_with(is_formula, texts).alias(texts.name)


def _table(frame: pl.DataFrame, exact: bool, width: int) -> Iterator[str]:
    columns = [
        [_printable(values.name), *(map(_rounded, values) if is_rounded else map(_printable, texts))]
        for values, texts in zip(frame, _as_text(frame), strict=True)
        for is_rounded in [values.dtype.is_float() and not exact]
    ]
    widths = _fitted([max(map(cell_len, "\n".join(column).split("\n"))) for column in columns], width)
    is_number = [kind.is_numeric() for kind in frame.dtypes]

    def lines(row: tuple[str, ...]) -> Iterator[str]:
        for cells in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
            yield "  ".join(map(_padded, cells, widths, is_number)).rstrip() + "\n"

    header, *rows = zip(*columns, strict=True)
    yield "".join(lines(header)) + "  ".join("-" * w for w in widths) + "\n"
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield "".join(line for row in rows[start : start + _ROWS_AT_ONCE] for line in lines(row))


def _fitted(widths: list[int], width: int) -> list[int]:
    """Narrow the widest columns until the table fits. If that cannot be done, leave them."""
    for cap in range(min(max(widths), width), _NARROWEST_WRAP - 1, -1):
        if sum(min(w, cap) + 2 for w in widths) - 2 <= width:
            return [min(w, cap) for w in widths]
    return widths


def _wrapped(cell: str, width: int) -> list[str]:
    return [part for line in cell.split("\n") for part in (textwrap.wrap(line, width) if line[width:] else [line])]


def _padded(cell: str, width: int, is_number: bool) -> str:
    space = " " * (width - cell_len(cell))
    return space + cell if is_number else cell + space


def _printable(text: str | None) -> str:
    """Tabs and terminal escapes are spelled out."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text or "")


def _rounded(number: float | None) -> str:
    if number is None:
        return ""
    return f"{number:.4g}" if not math.isfinite(number) or 0 < abs(number) < 0.001 else f"{number:.4f}"
