"""Every module of this package, gathered into one command."""

from importlib import import_module
from pkgutil import iter_modules

import typer
from typer.core import TyperGroup

from newsrec import commands

# As people meet them. A command that is not named here comes last.
ORDER = (
    "demo run load compare study report recommend related experiment predict publish embed timezone "
    "sql feature audit views aliases unload forget"
)


class _InOrder(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        return list(dict.fromkeys([*ORDER.split(), *self.commands]))


app = typer.Typer(
    name="newsrec",
    cls=_InOrder,
    epilog="Example: newsrec run exports/ stories.xlsx",
    help="News recommendation analytics in SQL, on one DuckDB file. Start with `newsrec demo`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for module in iter_modules(commands.__path__):
    if module.name != "app" and not module.name.startswith("_"):
        app.add_typer(import_module(f"newsrec.commands.{module.name}").app)
