"""Options of the commands that make lists: when they are for, and an editor's rules."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from newsrec.rules.options import RuleOptions

K = Annotated[int, typer.Option("-k", metavar="N", help="Stories in each list.")]
AsOf = Annotated[
    str | None,
    typer.Option("--at", metavar="TIME", help="A date and time, a time of day, or now. Default: the end of the data."),
]
Lasting = Annotated[
    str | None,
    typer.Option(
        "--every", metavar="INTERVAL", help="How often you remake them, such as 1d. Default: as last compared."
    ),
]
MaxDataAge = Annotated[
    str | None, typer.Option(metavar="AGE", help="Refuse data older than this. Default with --at now: 24h.")
]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="Any model that compare knows. Default: auto.")]

RulesFile = Annotated[Path | None, typer.Option("--rules", metavar="FILE", help="A TOML file of the rules below.")]
Where = Annotated[str | None, typer.Option(metavar="SQL", help="A condition that stories must meet.")]
MaxAge = Annotated[str | None, typer.Option(metavar="AGE", help="No older stories: 90m, 48h, 7d.")]
Exclude = Annotated[Path | None, typer.Option(metavar="FILE", help="Story ids to leave out, perhaps by reader.")]
Pin = Annotated[list[str] | None, typer.Option(metavar="STORY", help="A story to put first. Repeat it for more.")]
MaxPerSection = Annotated[int | None, typer.Option(metavar="N", help="The most from one section.")]
AtLeast = Annotated[list[str] | None, typer.Option(metavar="N:SQL", help="At least N stories that meet a condition.")]
AtMost = Annotated[list[str] | None, typer.Option(metavar="N:SQL", help="At most N stories that meet a condition.")]
Boost = Annotated[list[str] | None, typer.Option(metavar="X:SQL", help="Multiply the scores of such stories by X.")]
Cap = Annotated[str | None, typer.Option(metavar="N|X%", help="The most lists that may hold one story.")]


def rule_options(context: typer.Context) -> "RuleOptions":
    """The rules among a command's options, as the library takes them."""
    from newsrec.rules.options import RuleOptions
    from newsrec.sources.exclusions import read_exclusions

    given: Any = {
        name: value for name in RuleOptions.__annotations__ if (value := context.params[name]) not in (None, ())
    }
    if "exclude" in given:
        given["exclude"] = read_exclusions(Path(given["exclude"]))
    return given
