from typing import Annotated

import typer

import newsrec
from newsrec.commands._options import Db, Format, Memory, Threads
from newsrec.commands._output import show, suggest
from newsrec.paths import DEFAULT_DB
from newsrec.progress import log, printable

experiment = typer.Typer(
    help="Plan, start and read a live test.", epilog="Example: newsrec experiment plan --lift 5%", no_args_is_help=True
)
app = typer.Typer()
app.add_typer(experiment, name="experiment")

_METRIC = "What decides the test: clicks, click_rate, reads, return_days or a kind of event."
_SHARES = "The arms' shares, the control's first, as 90,10"

Name = Annotated[str, typer.Argument(metavar="NAME", help="The test's name.")]
Metric = Annotated[str, typer.Option(metavar="NAME", help=_METRIC)]
Shares = Annotated[str | None, typer.Option(metavar="A,B", help=f"{_SHARES} or old=90,new=10. Default: equal.")]
Days = Annotated[
    int | None, typer.Option(metavar="N", help="The length that was planned. Without it, intervals are wider.")
]
Placement = Annotated[str | None, typer.Option(metavar="NAME", help="The send or widget whose clicks count.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Use the logs only up to this time (UTC).")]


@experiment.command(epilog="Example: newsrec experiment plan --lift 5% --placement morning")
def plan(
    lift: Annotated[str, typer.Option(metavar="SHARE", help="The smallest gain worth finding, as 5% or 0.05.")],
    metric: Metric = "clicks",
    placement: Placement = None,
    arms: Annotated[int, typer.Option(metavar="N", help="How many arms, with the control.")] = 2,
    shares: Annotated[str | None, typer.Option(metavar="A,B", help=f"{_SHARES}. Default: equal.")] = None,
    traffic: Annotated[str, typer.Option(metavar="SHARE", help="The part of the readers that takes part.")] = "100%",
    power: Annotated[str, typer.Option(metavar="SHARE", help="The chance of finding the lift, if it is real.")] = "80%",
    until: Until = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Say from your own logs how many days a test needs."""
    found = newsrec.experiment_plan(
        lift,
        db=db,
        metric=metric,
        placement=placement,
        arms=arms,
        shares=shares,
        traffic=traffic,
        power=power,
        until=until,
    )
    show(found.lengths, format)
    typer.echo(printable(f"\n{found}"), err=format != "table")
    if found.days:
        arms_given = "--arm control=most_read --arm new=auto"
        suggest(f"experiment start NAME {arms_given} --metric {found.metric} --days {found.days}", db)


@experiment.command(epilog="Example: newsrec experiment start spring --arm old=most_read --arm new=auto --days 14")
def start(
    name: Name,
    arm: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=MODEL[:RULES]", help="An arm, with any TOML file of rules. The first is the control."
        ),
    ],
    shares: Shares = None,
    metric: Metric = "clicks",
    days: Days = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Set up a test. It begins with its first lists."""
    for row in newsrec.experiment_start(name, arm, db=db, shares=shares, metric=metric, days=days).iter_rows(
        named=True
    ):
        rules = "" if row["rules"] is None else " with its own rules"
        log.info("%s: %s%s, for %.3g%% of readers.", row["arm"], row["model"], rules, 100 * row["share"])
    suggest(f"recommend --all --experiment {name} --send SEND", db)


@experiment.command(epilog="Example: newsrec experiment read --column variant --control A --from 2024-05-01")
def read(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The test, if newsrec ran it.")] = None,
    column: Annotated[
        str | None,
        typer.Option("--column", metavar="COLUMN", help="If run elsewhere: the readers' or log's column of arms."),
    ] = None,
    control: Annotated[str | None, typer.Option(metavar="VALUE", help="That column's value for the control.")] = None,
    from_: Annotated[str | None, typer.Option("--from", metavar="TIME", help="When that test began (UTC).")] = None,
    shares: Shares = None,
    metric: Annotated[str | None, typer.Option(metavar="NAME", help=f"{_METRIC} Default: clicks.")] = None,
    days: Days = None,
    until: Until = None,
    placement: Placement = None,
    events: Annotated[
        str | None, typer.Option(metavar="A,B", help="Kinds of event to count. Default: the six commonest.")
    ] = None,
    db: Db = DEFAULT_DB,
    format: Format = "table",
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Compare the arms, and store the run. It is safe to look every day."""
    from newsrec.reporting.experiment_verdicts import experiment_verdict

    reading = newsrec.experiment_read(
        name,
        db=db,
        column=column,
        control=control,
        from_=from_,
        shares=shares,
        metric=metric,
        days=days,
        until=until,
        placement=placement,
        events=events,
    )
    show(reading.metrics.drop("weekly", "weekly_low", "weekly_high") if format == "table" else reading.metrics, format)
    typer.echo(printable(f"\n{experiment_verdict(reading)}"), err=format != "table")
    suggest("report", db)


@experiment.command(epilog="Example: newsrec experiment stop spring --keep new")
def stop(
    name: Name,
    keep: Annotated[str | None, typer.Option(metavar="ARM", help="The arm for everyone. Default: the control.")] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When the test ended (UTC). Default: now.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """End a test. From then on `recommend --experiment` gives everyone one arm."""
    log.info("%s is stopped. Every reader now gets %s.", name, newsrec.experiment_stop(name, db=db, keep=keep, at=at))
    suggest(f"experiment read {name}", db)


@experiment.command("list", epilog="Example: newsrec experiment list")
def list_experiments(db: Db = DEFAULT_DB, format: Format = "table") -> None:
    """List the tests and their arms."""
    show(newsrec.experiment_list(db=db), format)
    suggest("experiment read NAME", db)
