from typing import Annotated

import typer

import newsrec
from newsrec.commands._list_options import (
    AtLeast,
    AtMost,
    Boost,
    Cap,
    Exclude,
    MaxAge,
    MaxPerSection,
    Pin,
    RulesFile,
    Where,
    rule_options,
)
from newsrec.commands._options import (
    TASK_NAMES,
    Cluster,
    Db,
    Every,
    Format,
    Memory,
    Models,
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
from newsrec.tasks import TASKS

app = typer.Typer()


@app.command(epilog="Example: newsrec compare --task topn --every 1h --models most_read,auto")
def compare(
    context: typer.Context,
    task: Annotated[str | None, one_of(TASK_NAMES, "Default: the first that the data supports.")] = None,
    models: Models = None,
    features: Annotated[
        str | None, typer.Option(metavar="A,B", help="Feature sets (rating) or feature families (the others).")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also slice the metrics by a reader, log or story column.")
    ] = None,
    every: Every = None,
    at: TimeOfDay = None,
    timezone: Zone = None,
    test_from: TestFrom = None,
    replay: Replay = None,
    rules: RulesFile = None,
    where: Where = None,
    max_age: MaxAge = None,
    exclude: Exclude = None,
    pin: Pin = None,
    max_per_section: MaxPerSection = None,
    at_least: AtLeast = None,
    at_most: AtMost = None,
    boost: Boost = None,
    cap: Cap = None,
    cluster: Cluster = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Score models on the test period, and store the run."""
    run = newsrec.compare(
        task,
        db=db,
        models=models,
        features=features,
        test_from=test_from,
        replay=replay,
        cluster=cluster,
        by=by,
        every=every,
        at=at,
        timezone=timezone,
        **rule_options(context),
    )
    show(run.leaderboard if format == "table" else run.slices if by else run.metrics, format)
    if format == "table" and by:
        main = TASKS[run.metrics["task"][0]].main_metric
        echo(f"\n{main} in each group:\n")
        show(
            run.slices.filter(metric=main).select("slice", "model", "feature_set", "value", "low", "high", "n"), format
        )
    if format == "table" and not run.ablations.is_empty():
        echo("\nWhat each family of yours, or your rules, add:\n")
        show(run.ablations, format)
    suggest("report", db)
