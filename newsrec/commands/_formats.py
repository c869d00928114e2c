"""A frame as text: a table, CSV or JSON. DuckDB spells the values, so each type reads as it does in SQL."""

import json
import math
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import chain, count, islice, zip_longest

import duckdb
import polars as pl
from rich.cells import cell_len

from newsrec.progress import printable
from newsrec.warehouse.connection import Connection, quoted

_ROWS_AT_ONCE = 100_000
_NARROWEST_WRAP = 24
_UNESCAPED_IN_JSON = re.compile(r"[\x7f-\x9f]")  # control characters that DuckDB leaves as they are
_FORMULA = r"^(\s*[-=+@]|[\t\r])"
_NUMBER = r"^[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


Rows = pl.DataFrame | pl.LazyFrame


def render(rows: Rows, format: str, *, exact: bool, width: int) -> Iterator[str]:
    """The text, a piece at a time. A table wraps long cells to fit `width` if it can, and never cuts them."""
    if not rows.collect_schema():
        yield "[]\n" if format == "json" else ""
    elif format == "json":
        yield from _json(rows)
    elif format == "csv":
        yield from _csv(rows)
    else:
        yield from _table(rows, exact, width)


def _slices(rows: Rows) -> Iterator[pl.DataFrame]:
    for start in count(0, _ROWS_AT_ONCE):
        part = rows.slice(start, _ROWS_AT_ONCE)
        part = part.collect() if isinstance(part, pl.LazyFrame) else part
        if part.height:
            yield part
        if part.height < _ROWS_AT_ONCE:
            return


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


def _json(rows: Rows) -> Iterator[str]:
    fields = ", ".join(
        f"{quoted(name)} := " + (f"replace(#{place}::varchar, ' ', 'T')" if kind == pl.Datetime else f"#{place}")
        for place, (name, kind) in enumerate(rows.collect_schema().items(), start=1)
    )
    yield "["
    for number, part in enumerate(_slices(rows)):
        objects = _select(part, f"to_json(struct_pack({fields}))").to_series()
        text = ",\n" * bool(number) + ",\n".join(map(_without_nan, objects))
        yield _UNESCAPED_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    yield "]\n"


def _without_nan(text: str) -> str:
    """JSON has no NaN or infinity, so they become null."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    return json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False, separators=(",", ":"))


def _csv(rows: Rows) -> Iterator[str]:
    names = pl.Series(rows.collect_schema().names())
    yield pl.DataFrame([list(_defused(names))], orient="row").write_csv(include_header=False)
    for part in _slices(rows):
        texts = zip(_as_text(part), part.dtypes, strict=True)
        cells = [column if kind.is_numeric() else _defused(column) for column, kind in texts]
        yield pl.DataFrame(cells).write_csv(include_header=False)


def _defused(texts: pl.Series) -> pl.Series:
    """An apostrophe goes before text that a spreadsheet would run as a formula. A signed number is no formula."""
    is_formula = texts.str.contains(_FORMULA) & ~texts.str.contains(_NUMBER)
    return ("'" + texts).zip_with(is_formula, texts).alias(texts.name)


def _table(rows: Rows, exact: bool, width: int) -> Iterator[str]:
    """The first slice is kept. The rest are read twice, first for the columns' widths."""
    schema, slices = rows.collect_schema(), (_cells(part, exact) for part in _slices(rows))
    header, first = [[_printable(name)] for name in schema], list(islice(slices, 1))
    widths = [*map(_widest, header)]
    for columns in chain(first, slices):
        widths = [*map(max, widths, map(_widest, columns))]
    widths, is_number = _fitted(widths, width), [kind.is_numeric() for kind in schema.dtypes()]
    yield _lines(header, widths, is_number) + "  ".join("-" * w for w in widths) + "\n"
    for columns in chain(first, (_cells(part, exact) for part in islice(_slices(rows), 1, None))):
        yield _lines(columns, widths, is_number)


def _cells(frame: pl.DataFrame, exact: bool) -> list[list[str]]:
    return [
        [*map(_rounded, values)] if values.dtype.is_float() and not exact else [*map(cache(_printable), texts)]
        for values, texts in zip(frame, _as_text(frame), strict=True)
    ]


def _widest(cells: list[str]) -> int:
    return max(map(cell_len, "\n".join(set(cells)).split("\n")))


def _lines(columns: list[list[str]], widths: list[int], is_number: list[bool]) -> str:
    laid_out = []
    for cells, width, is_right in zip(columns, widths, is_number, strict=True):
        lines = {cell: [_padded(line, width, is_right) for line in _wrapped(cell, width)] for cell in set(cells)}
        laid_out.append(map(lines.__getitem__, cells))
    blanks = [" " * width for width in widths]
    return "".join(
        "  ".join([cell or blank for cell, blank in zip(line, blanks, strict=True)]).rstrip() + "\n"
        for row in zip(*laid_out, strict=True)
        for line in zip_longest(*row)
    )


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
    return printable(text or "").replace("\t", "\\t")


def _rounded(number: float | None) -> str:
    if number is None:
        return ""
    return f"{number:.4g}" if not math.isfinite(number) or 0 < abs(number) < 0.001 else f"{number:.4f}"
