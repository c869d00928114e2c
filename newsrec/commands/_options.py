"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from newsrec.limits import set_limits
from newsrec.tasks import TASKS


def one_of(choices: str, help: str) -> Any:
    """An option that the shell completes from `a|b|c`. The library checks it, as it must for Python callers."""
    return typer.Option(metavar=choices, help=help, autocompletion=lambda: choices.split("|"))


Db = Annotated[Path, typer.Option("--db", metavar="FILE", envvar="NEWSREC_DB", help="The database file.")]
Format = Annotated[Literal["table", "csv", "json"], typer.Option("--format", help="How to print the result.")]
# For rows that can also go to a file.
RowsFile = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the rows to a file.")]
RowsFormat = Annotated[
    Literal["table", "csv", "json", "parquet"] | None,
    typer.Option("--format", help="Default: by the ending of --output, else table."),
]
Models = Annotated[
    str | None, typer.Option(metavar="A,B", help="Models to compare, or all. Default: all but the slowest.")
]
TestFrom = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="Start of the test period (UTC). Default: the publisher's, else the last 20%."),
]
TASK_NAMES = "|".join(TASKS)
Every = Annotated[
    str | None,
    typer.Option(metavar="INTERVAL", help="How often lists are remade: 5m to 7d. Default: topn 1d, next 15m."),
]
TimeOfDay = Annotated[
    str | None, typer.Option("--at", metavar="HH:MM", help="When in the day lists are made. Default: 00:00.")
]
Zone = Annotated[
    str | None,
    typer.Option("--timezone", metavar="ZONE", help="That of --at, such as Europe/Copenhagen. Default: UTC."),
]
Replay = Annotated[
    str | None, one_of("live|exposure|frozen", "What features may learn in the test period. Default: live.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers share the scoring.")
]
# These two take effect as they are parsed, before any library starts its threads.
Threads = Annotated[
    int | None,
    typer.Option(metavar="N", callback=lambda value: set_limits(threads=value), help="Threads to use. Default: all."),
]
Memory = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE",
        callback=lambda value: set_limits(memory=value),
        help="Memory to use. Default: 6GB; for recommend, 4GB.",
    ),
]

# A reader's id may start with a minus sign. A command that takes ids has these settings, and this check on them.
TAKES_READERS = {"ignore_unknown_options": True}


def reader_ids(words: list[str] | None) -> list[str] | None:
    if unknown := [word for word in words or [] if word.startswith("--")]:
        raise typer.BadParameter(f"No such option: {unknown[0]}")
    return words
