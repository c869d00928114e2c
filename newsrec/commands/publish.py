import shlex
from pathlib import Path
from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Memory, Threads
from newsrec.commands._output import suggest
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log

app = typer.Typer()


@app.command(epilog="Example: newsrec publish dashboards.duckdb")
def publish(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The copy to write or replace.")],
    aggregates_only: Annotated[
        bool, typer.Option("--aggregates-only", help="Keep only the dashboards and metrics that name no reader.")
    ] = False,
    keep: Annotated[
        str | None, typer.Option(metavar="A,B", help="Other columns of logs and reader lists to copy. Default: none.")
    ] = None,
    include: Annotated[
        str | None, typer.Option(metavar="A,B", help="Further views to copy, such as examples or a feature view.")
    ] = None,
    superset: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="Also write a dashboard on this copy, for Superset.")
    ] = None,
    db: Db = DEFAULT_DB,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Write a copy for BI tools, and swap it in whole."""
    newsrec.publish(file, aggregates_only=aggregates_only, keep=keep, include=include, superset=superset, db=db)
    log.info("Published %s. A dashboard that has an earlier copy open must reconnect to see this one.", file)
    if superset:
        log.info("To add the dashboard: superset import-dashboards -p %s -u USER", shlex.quote(str(superset)))
    suggest('sql "from story_performance limit 10"', file)
