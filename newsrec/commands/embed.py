from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Format, Memory, Threads
from newsrec.commands._output import show, suggest
from newsrec.paths import DEFAULT_DB

app = typer.Typer()


@app.command(epilog="Example: newsrec embed --model sentence-transformers/all-MiniLM-L6-v2")
def embed(
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A model's name or folder. Default: the last used, else a multilingual one."),
    ] = None,
    entities: Annotated[
        bool, typer.Option("--entities", help="Also find the people, places and organisations that stories name.")
    ] = False,
    tagger: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model that finds them, by name or folder.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete all that models gave, and stop using them.")] = False,
    format: Format = "table",
    db: Db = DEFAULT_DB,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Give stories pretrained vectors, now and at later loads."""
    show(newsrec.embed(model, entities=entities, tagger=tagger, remove=remove, db=db), format)
    suggest("compare", db)
