from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import newsrec
from newsrec.commands._options import (
    TASK_NAMES,
    Db,
    Every,
    Format,
    Memory,
    Replay,
    TestFrom,
    Threads,
    TimeOfDay,
    Zone,
    one_of,
)
from newsrec.commands._output import show, suggest
from newsrec.commands._screen import echo
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log

if TYPE_CHECKING:
    import polars as pl

feature = typer.Typer(
    help="Add your own features, written in SQL.",
    epilog="Example: newsrec feature add weekend.sql",
    no_args_is_help=True,
)
app = typer.Typer()
app.add_typer(feature, name="feature")


@feature.command(epilog="Example: newsrec feature add weekend.sql --task click")
def add(
    file: Annotated[Path, typer.Argument(metavar="FILE.sql", help="One SELECT of example_id and numeric columns.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the file's name.")] = None,
    task: Annotated[list[str] | None, one_of(TASK_NAMES, "Only for this task. Repeat it for more.")] = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Check, add and audit a feature family, or replace one of the same name."""
    verdicts = newsrec.feature_add(file, name=name, tasks=task or (), db=db)
    log.info("Added %s.", file)
    if _show_verdicts(verdicts, format):
        suggest("compare", db)


@feature.command(epilog="Example: newsrec feature remove weekend")
def remove(name: Annotated[str, typer.Argument(metavar="NAME", help="The family.")], db: Db = DEFAULT_DB) -> None:
    """Drop one of your feature families."""
    newsrec.feature_remove(name, db=db)
    log.info("Removed %s. Its SQL is kept in the file: see `newsrec views history`.", name)
    suggest("compare", db)


@feature.command("list", epilog="Example: newsrec feature list")
def list_features(db: Db = DEFAULT_DB, format: Format = "table") -> None:
    """List the feature families, yours and the shipped ones."""
    show(newsrec.feature_list(db=db), format)
    suggest("feature add FILE.sql", db)


@app.command(epilog="Example: newsrec audit --task click --replay frozen")
def audit(
    task: Annotated[str | None, one_of(TASK_NAMES, "Default: each that the data supports.")] = None,
    every: Every = None,
    at: TimeOfDay = None,
    timezone: Zone = None,
    test_from: TestFrom = None,
    replay: Replay = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Find feature columns that see their own label or the future. Exit 1 if any column fails."""
    if not _show_verdicts(
        newsrec.audit(task, db=db, test_from=test_from, replay=replay, every=every, at=at, timezone=timezone), format
    ):
        raise typer.Exit(1)
    suggest("compare", db)


def _show_verdicts(verdicts: "pl.DataFrame", format: str) -> bool:
    """Print the verdicts, for people only those that fail, and say whether all pass."""
    failed = verdicts.filter(verdicts["verdict"] != "passes")
    if format != "table":
        show(verdicts, format)
        return failed.is_empty()
    for (task, replay), rows in verdicts.group_by("task", "replay", maintain_order=True):
        echo(f"{task} ({replay}): {(rows['verdict'] == 'passes').sum()} of {rows.height} feature columns pass.\n")
    if failed.height:
        echo("\n")
        show(failed.drop("replay"), format)
        log.info("altered_value is the feature once what its example could not know is changed or removed.")
        log.info("That includes other rows at the very same time, and the clicks of the last five minutes.")
        log.info("A family of yours that fails is left out of every model until you mend it.")
    return failed.is_empty()
