"""Times newsrec as whole processes, and prints Markdown tables. Run it on an idle machine:

python -m benchmarks [peers|fresh|commands|sizes] --data FOLDER [--ebnerd FOLDER]
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from benchmarks import every_command, fresh_lists, side_by_side, sizes


def main(
    suite: Annotated[Literal["peers", "fresh", "commands", "sizes"], typer.Argument()] = "peers",
    data: Annotated[Path, typer.Option(envvar="NEWSREC_DATA", help="Holds yow, deskdrop and nemig.")] = Path(
        "../shared/data"
    ),
    ebnerd: Annotated[Path | None, typer.Option(help="The EB-NeRD demo. Without it, its rows are left out.")] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Runs of each side, for `peers`. The median is shown.")] = 3,
) -> None:
    """Time newsrec beside its peers, on fresh lists, command by command, or on large simulated data."""
    with TemporaryDirectory() as scratch:
        paths = data.resolve(), ebnerd and ebnerd.resolve(), Path(scratch)
        if suite == "peers":
            side_by_side.run(*paths, repeats)
        elif suite == "fresh":
            fresh_lists.run(*paths)
        elif suite == "commands":
            every_command.run(*paths)
        else:
            sizes.run(Path(scratch))


if __name__ == "__main__":
    typer.run(main)
