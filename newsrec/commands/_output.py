"""Results go to stdout; notes go to stderr."""

import shlex
import shutil
import sys
from typing import TYPE_CHECKING

import typer

from newsrec.paths import DEFAULT_DB

if TYPE_CHECKING:
    import polars as pl


def show(frame: "pl.DataFrame", format: str, *, exact: bool = False) -> None:
    """Print every row: as a table for people, as CSV, or as one JSON array.

    Unless `exact` is set, a table rounds to four decimals, and numbers under 0.001 to four significant digits.
    """
    from newsrec.commands._formats import render

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for text in render(frame, format, exact=exact, width=width):
        typer.echo(text, nl=False, color=True)  # Typer ends quietly if the pipe is closed


def suggest(command: str, db: object) -> None:
    """Name the likely next command."""
    option = "" if str(db) == str(DEFAULT_DB) else f" --db {shlex.quote(str(db))}"
    typer.echo(f"Next: newsrec {command}{option}", err=True)
