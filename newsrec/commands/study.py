import typer

import newsrec
from newsrec.commands._options import Db, Format, Memory, Threads
from newsrec.commands._output import show, suggest
from newsrec.paths import DEFAULT_DB

app = typer.Typer()
study = typer.Typer(help="Repeat a paper's experiments on your data, and store the run.", no_args_is_help=True)
app.add_typer(study, name="study")


@study.command(epilog="Example: newsrec study ratings --format csv")
def ratings(db: Db = DEFAULT_DB, format: Format = "table", threads: Threads = None, memory: Memory = None) -> None:
    """Predict ratings from classes as the ratings paper does, as published and leak-free."""
    show(newsrec.study_ratings(db=db).metrics, format)
    suggest("report", db)
