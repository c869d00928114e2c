"""Results go to stdout; notes go to stderr."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from newsrec.commands._screen import echo
from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log, printable

if TYPE_CHECKING:
    import polars as pl

    from newsrec.commands._formats import Rows

_FORMATS = {".csv": "csv", ".json": "json", ".parquet": "parquet", ".txt": "table"}


def show(frame: "Rows", format: str, *, exact: bool = False) -> None:
    """Print every row: as a table for people, as CSV, or as one JSON array.

    Unless `exact` is set, a table rounds to four decimals, and numbers under 0.001 to four significant digits.
    """
    from newsrec.commands._formats import render

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for text in render(frame, format, exact=exact, width=width):
        echo(text)


def file_format(output: Path | None, db: Path, format: str | None, inputs: Iterable[PathLike | None]) -> str:
    """The format for `output`, or for the screen: the one given, else by the ending.

    Call it before any long work. It refuses an output that would take the place of an input.
    """
    from newsrec.warehouse.outputs import check_output

    if output is None:
        if format == "parquet":
            raise NewsrecError("Parquet needs a file to go to: add -o FILE.")
        return format or "table"
    check_output(output, db, inputs)
    if not (chosen := format or _FORMATS.get(output.suffix.lower())):
        raise NewsrecError(f"End the name of --output with one of {', '.join(_FORMATS)}.")
    return chosen


def save(rows: "Rows", output: Path, format: str) -> None:
    import polars as pl

    from newsrec.commands._formats import render
    from newsrec.warehouse.outputs import replacing

    with replacing(output) as file:
        if format == "parquet":
            if file.isatty():
                raise NewsrecError("Parquet cannot be shown on a terminal. Name a file with --output.")
            try:
                rows.lazy().sink_parquet(file)
            except pl.exceptions.ComputeError as error:  # as Polars passes on a full disk
                raise OSError(str(error)) from error
        else:
            texts = render(rows, format, exact=True, width=sys.maxsize)
            file.writelines(map(str.encode, map(printable, texts) if file.isatty() else texts))
    log.info("Wrote %s rows to %s.", f"{rows.lazy().select(pl.len()).collect().item():,}", output)


def save_by_key(rows: "pl.DataFrame", key: str, output: Path) -> None:
    """As one JSON object, in which each value of the column `key` has the list of its rows."""
    import polars as pl

    from newsrec.warehouse.outputs import replacing

    lists = rows.group_by(key, maintain_order=True).agg(pl.struct(pl.exclude(key)).struct.json_encode().str.join(","))
    text = "{" + ",\n".join(f"{json.dumps(name)}:[{items}]" for name, items in lists.iter_rows()) + "}\n"
    with replacing(output) as file:
        file.write((printable(text) if file.isatty() else text).encode())
    log.info("Wrote %s lists to %s.", f"{len(lists):,}", output)


def suggest(command: str, db: object) -> None:
    """Name the likely next command."""
    option = "" if str(db) == str(DEFAULT_DB) else f" --db {shlex.quote(str(db))}"
    typer.echo(f"Next: newsrec {command}{option}", err=True)
