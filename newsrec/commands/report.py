from pathlib import Path
from typing import Annotated

import typer

import newsrec
from newsrec.commands._load_options import (
    Dates,
    Drop,
    Encoding,
    Explicit,
    Implicit,
    Language,
    Map,
    Paths,
    Query,
    Reads,
    Replace,
    Strong,
    Timezone,
)
from newsrec.commands._options import Db, Memory, Models, Replay, TestFrom, Threads
from newsrec.commands._output import suggest
from newsrec.paths import DEFAULT_DB, DEFAULT_REPORT
from newsrec.tasks import LISTS_FOR_READERS, LISTS_FOR_STORIES

app = typer.Typer()

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")]
Templates = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder of templates to use in place of the shipped ones.")
]


@app.command(epilog="Example: newsrec run exports/ stories.xlsx -o report.html")
def run(
    paths: Paths,
    output: Output = DEFAULT_REPORT,
    models: Models = None,
    test_from: TestFrom = None,
    replay: Replay = None,
    query: Query = None,
    map: Map = None,
    timezone: Timezone = None,
    dates: Dates = None,
    implicit: Implicit = None,
    explicit: Explicit = None,
    strong: Strong = None,
    reads: Reads = None,
    drop: Drop = None,
    encoding: Encoding = None,
    replace: Replace = False,
    language: Language = None,
    templates: Templates = None,
    db: Db = DEFAULT_DB,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Load, compare and report: the main job. It covers every task that the data supports."""
    written = newsrec.run(
        paths,
        output,
        db=db,
        models=models,
        test_from=test_from,
        replay=replay,
        templates=templates,
        query=query,
        map=map,
        timezone=timezone,
        dates=dates,
        implicit=implicit,
        explicit=explicit,
        strong=strong,
        reads=reads,
        drop=drop,
        encoding=encoding,
        replace=replace,
        language=language,
    )
    typer.echo(written)
    suggest("recommend --all -o lists.csv", db)
    if any(verdict.task == LISTS_FOR_STORIES.name for verdict in written.verdicts):
        suggest("related --all -o related.json", db)
    if any(verdict.task == LISTS_FOR_READERS.name for verdict in written.verdicts):
        suggest("study reads", db)


@app.command(epilog="Example: newsrec demo --db demo.duckdb -o demo.html")
def demo(output: Output = DEFAULT_REPORT, db: Db = DEFAULT_DB, threads: Threads = None, memory: Memory = None) -> None:
    """Try every task and both studies on a small simulated site."""
    typer.echo(newsrec.demo(output, db=db))
    suggest("recommend U1", db)
    suggest("run YOUR_FILES", db)


@app.command(epilog="Example: newsrec report --run 1 --run 2 -o changes.html")
def report(
    output: Output = DEFAULT_REPORT,
    run: Annotated[
        list[int] | None,
        typer.Option(metavar="ID", help="A run to show. Repeat it to compare two. Default: the latest of each kind."),
    ] = None,
    templates: Templates = None,
    db: Db = DEFAULT_DB,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Write stored runs as one HTML file that needs no network."""
    typer.echo(newsrec.report(output, db=db, runs=run, templates=templates))
    suggest("recommend --all -o lists.csv", db)
