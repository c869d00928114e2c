"""The `newsrec` command: gathers the commands, and turns a user's mistake into one message and exit 2."""

import gc
import logging
import signal
import sys
from importlib import import_module
from pkgutil import iter_modules
from threading import Event

import typer
from typer.core import TyperGroup

from newsrec import commands
from newsrec.errors import NewsrecError
from newsrec.progress import log

# As people meet them. A command that is not named here comes last.
ORDER = "demo run load compare study report recommend predict publish sql feature audit views aliases unload forget"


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


def main() -> None:
    gc.set_threshold(100_000)  # libraries make objects by the million on import, and little of it is garbage
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    interrupted = Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        app()
    except BaseException as error:
        if interrupted.is_set():  # libraries pass Ctrl-C on as errors of their own
            typer.echo("Interrupted. Unfinished work was not stored.", err=True)
            sys.exit(130)
        if isinstance(error, NewsrecError | OSError):
            typer.echo(f"Error: {error}", err=True)
            sys.exit(2)
        raise
