"""The options of `load`, which `run` and `predict` share. Each is a keyword of `newsrec.load`, under the same name."""

from typing import Annotated

import typer

from newsrec.commands._options import one_of

Paths = Annotated[list[str], typer.Argument(metavar="PATH", help="Files, folders, zips or globs.")]
Query = Annotated[
    list[str] | None,
    typer.Option(
        "--query",
        metavar="SQL",
        help="The SELECT to load from a PATH that is a DuckDB or SQLite file, or postgresql://USER@HOST/DATABASE. "
        "Repeat it for more.",
    ),
]
Map = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="FIELD=COLUMN", help="The column that holds a field. Repeat it for more."),
]
Timezone = Annotated[
    str | None,
    typer.Option(metavar="ZONE", help="The zone of times that name none, such as Europe/Berlin. Default: UTC."),
]
Dates = Annotated[str | None, one_of("day-first|month-first", "How to read a date such as 01/02/2024.")]
Implicit = Annotated[str | None, typer.Option(metavar="A,B", help="Other rating columns that measure the visit.")]
Explicit = Annotated[str | None, typer.Option(metavar="A,B", help="Other rating columns that the reader answered.")]
Strong = Annotated[str | None, typer.Option(metavar="A,B", help="Other event types that are stronger than a read.")]
Reads = Annotated[str | None, typer.Option(metavar="A,B", help="Other event types that are reads.")]
Drop = Annotated[str | None, typer.Option(metavar="A,B", help="Columns not to store.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of text that is not UTF-8, such as cp1252.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Remove the rows of earlier files at the same paths.")]
Language = Annotated[
    str | None, typer.Option(metavar="A,B", help="The stories' languages, or none. Default: detected once.")
]
