from pathlib import Path
from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Memory, Threads
from newsrec.commands._output import suggest
from newsrec.paths import DEFAULT_DB, DEFAULT_REPORT

app = typer.Typer()

Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")]
Templates = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder of templates to use in place of the shipped ones.")
]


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
    suggest("recommend --all", db)
