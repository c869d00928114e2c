from pathlib import Path
from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Format
from newsrec.commands._output import show, suggest
from newsrec.commands._screen import echo
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log

views = typer.Typer(
    help="See the SQL views and their versions, or override one.",
    epilog="Example: newsrec views show ratings",
    no_args_is_help=True,
)
app = typer.Typer()
app.add_typer(views, name="views")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The view.")]


@views.command("list", epilog="Example: newsrec views list --format csv")
def list_views(db: Db = DEFAULT_DB, format: Format = "table") -> None:
    """List the views, with their versions and inputs."""
    rows = newsrec.views_list(db=db)
    if format == "table":
        rows = rows.drop("description", *(["problem"] if rows["problem"].is_null().all() else []))
        rows = rows.with_columns(rows["inputs"].list.join(", "))
    show(rows, format)
    suggest("views show examples", db)


@views.command("show", epilog="Example: newsrec views show ratings > ratings.sql")
def show_view(
    name: Name,
    version: Annotated[
        str | None, typer.Option(metavar="HASH|shipped", help="An earlier version, or the shipped SQL.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Print a view's SQL."""
    echo(newsrec.views_show(name, version=version, db=db))


@views.command(epilog="Example: newsrec views history article_classes")
def history(name: Name, db: Db = DEFAULT_DB, format: Format = "table") -> None:
    """List the versions that a view has had, and the runs that used each."""
    show(newsrec.views_history(name, db=db), format)
    suggest(f"views diff {name}", db)


@views.command(epilog="Example: newsrec views diff ratings")
def diff(
    name: Name,
    old: Annotated[
        str | None, typer.Argument(metavar="OLD", help="Default: shipped for an override, else the SQL before.")
    ] = None,
    new: Annotated[str | None, typer.Argument(metavar="NEW", help="Default: the current version.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Show how a view's SQL differs between two versions."""
    if text := newsrec.views_diff(name, old, new, db=db):
        echo(text)
    else:
        log.info("The SQL does not differ. A view also gets a new version when one of its inputs does.")


@views.command(epilog="Example: newsrec views override ratings ratings.sql")
def override(
    name: Name, file: Annotated[Path, typer.Argument(metavar="FILE", help="One SELECT.")], db: Db = DEFAULT_DB
) -> None:
    """Put your own SQL in the place of a shipped view. Upgrades keep it."""
    newsrec.views_override(name, file, db=db)
    log.info("%s now has your SQL.", name)
    suggest("compare", db)


@views.command(epilog="Example: newsrec views reset ratings")
def reset(name: Name, db: Db = DEFAULT_DB) -> None:
    """Drop your override and go back to the shipped view."""
    newsrec.views_reset(name, db=db)
    log.info("Your override of %s is dropped. Its SQL is kept in `newsrec views history %s`.", name, name)
    suggest("compare", db)


@views.command(epilog="Example: newsrec views refresh")
def refresh(db: Db = DEFAULT_DB) -> None:
    """Bring the stored state up to date, after another program has changed the file."""
    if changed := newsrec.views_refresh(db=db):
        log.info("The stored state is up to date again. What had changed: %s.", ", ".join(changed))
    else:
        log.info("The stored state was already up to date.")
