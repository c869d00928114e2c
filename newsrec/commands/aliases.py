from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Format
from newsrec.commands._output import show, suggest
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log

aliases = typer.Typer(
    help="Choose which spellings count as one class.", epilog="Example: newsrec aliases suggest", no_args_is_help=True
)
app = typer.Typer()
app.add_typer(aliases, name="aliases")

Alias = Annotated[str, typer.Argument(metavar="ALIAS", help="A spelling. Case, spaces and punctuation do not matter.")]


@aliases.command("list", epilog="Example: newsrec aliases list --format csv")
def list_aliases(db: Db = DEFAULT_DB, format: Format = "table") -> None:
    """List the aliases."""
    show(newsrec.aliases_list(db=db), format)
    suggest("aliases suggest", db)


@aliases.command("suggest", epilog="Example: newsrec aliases suggest")
def suggest_aliases(db: Db = DEFAULT_DB, format: Format = "table") -> None:
    """List classes that look like a plural or a typo of a commoner one."""
    show(newsrec.aliases_suggest(db=db), format)
    suggest("aliases add ALIAS CLASS", db)


@aliases.command(epilog='Example: newsrec aliases add "united states" usa')
def add(
    alias: Alias,
    class_name: Annotated[str, typer.Argument(metavar="CLASS", help="The class that it stands for.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Count a spelling as another class. Upgrades keep it."""
    newsrec.aliases_add(alias, class_name, db=db)
    log.info("'%s' now counts as '%s'.", alias, class_name)
    suggest("compare", db)


@aliases.command(epilog="Example: newsrec aliases remove us")
def remove(alias: Alias, db: Db = DEFAULT_DB) -> None:
    """Let a spelling be a class of its own again."""
    newsrec.aliases_remove(alias, db=db)
    log.info("'%s' is no longer an alias.", alias)
    suggest("compare", db)
