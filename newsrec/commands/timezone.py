from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db
from newsrec.commands._screen import echo
from newsrec.paths import DEFAULT_DB

app = typer.Typer()


@app.command(epilog="Example: newsrec timezone Europe/Berlin")
def timezone(
    zone: Annotated[str | None, typer.Argument(metavar="[ZONE]", help="Leave it out to see the current one.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Set the site's time zone, by which dashboards count days."""
    echo(f"{newsrec.timezone(zone, db=db)}\n")
