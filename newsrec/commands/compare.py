from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Cluster, Db, Format, Memory, Models, Replay, TestFrom, Threads, one_of
from newsrec.commands._output import show, suggest
from newsrec.commands._screen import echo
from newsrec.paths import DEFAULT_DB
from newsrec.tasks import TASKS

app = typer.Typer()


@app.command(epilog="Example: newsrec compare --task click --models most_read,auto --replay frozen")
def compare(
    task: Annotated[str | None, one_of("|".join(TASKS), "Default: the first that the data supports.")] = None,
    models: Models = None,
    features: Annotated[
        str | None, typer.Option(metavar="A,B", help="Feature sets (rating) or feature families (click, topn).")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also slice the metrics by a reader, log or story column.")
    ] = None,
    test_from: TestFrom = None,
    replay: Replay = None,
    cluster: Cluster = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Score models on the test period, and store the run."""
    run = newsrec.compare(
        task, db=db, models=models, features=features, test_from=test_from, replay=replay, cluster=cluster, by=by
    )
    show(run.leaderboard if format == "table" else run.slices if by else run.metrics, format)
    if format == "table" and by:
        main = TASKS[run.metrics["task"][0]].main_metric
        echo(f"\n{main} in each group:\n")
        show(
            run.slices.filter(metric=main).select("slice", "model", "feature_set", "value", "low", "high", "n"), format
        )
    if format == "table" and not run.ablations.is_empty():
        echo("\nWhat each family of yours adds:\n")
        show(run.ablations, format)
    suggest("report", db)
