"""Results go to stdout; notes go to stderr."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from newsrec.errors import NewsrecError, writing
from newsrec.paths import DEFAULT_DB, is_same_file
from newsrec.progress import log

if TYPE_CHECKING:
    from newsrec.commands._formats import Rows

_FORMATS = {".csv": "csv", ".json": "json", ".parquet": "parquet", ".txt": "table"}


def show(frame: "Rows", format: str, *, exact: bool = False) -> None:
    """Print every row: as a table for people, as CSV, or as one JSON array.

    Unless `exact` is set, a table rounds to four decimals, and numbers under 0.001 to four significant digits.
    """
    from newsrec.commands._formats import render

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for text in render(frame, format, exact=exact, width=width):
        typer.echo(text, nl=False, color=True)  # Typer ends quietly if the pipe is closed


def file_format(output: Path | None, db: Path, format: str | None = None) -> str:
    """The format for `output`, or for the screen: the one given, else by the ending. Call it before any long work."""
    if output is None:
        if format == "parquet":
            raise NewsrecError("Parquet needs a file to go to: add -o FILE.")
        return format or "table"
    if not output.parent.is_dir():
        raise NewsrecError(f"{output} cannot be written: there is no folder {output.parent}.")
    if is_same_file(output, db):
        raise NewsrecError(f"{output} is the database itself. Name another file with --output.")
    if not (chosen := format or _FORMATS.get(output.suffix.lower())):
        raise NewsrecError(f"End the name of --output with one of {', '.join(_FORMATS)}.")
    return chosen


def save(rows: "Rows", output: Path, format: str) -> None:
    import polars as pl

    from newsrec.commands._formats import render

    with writing(output), output.open("wb") as file:
        if format == "parquet":
            rows.lazy().sink_parquet(file)
        else:
            file.writelines(text.encode() for text in render(rows, format, exact=True, width=sys.maxsize))
    log.info("Wrote %s rows to %s.", f"{rows.lazy().select(pl.len()).collect().item():,}", output)


def suggest(command: str, db: object) -> None:
    """Name the likely next command."""
    option = "" if str(db) == str(DEFAULT_DB) else f" --db {shlex.quote(str(db))}"
    typer.echo(f"Next: newsrec {command}{option}", err=True)
