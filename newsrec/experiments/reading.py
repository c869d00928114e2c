"""`experiment read`: the result of a live test, stored as a run."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.experiments import outcomes
from newsrec.experiments.design import check_days
from newsrec.experiments.judging import Decision, compare_arms, decide
from newsrec.experiments.shares import Shares
from newsrec.experiments.statistics import Arms, sizes_are_off
from newsrec.experiments.subjects import Subjects, outside_test, own_test
from newsrec.names import Names, choices
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import step
from newsrec.warehouse.runs import RunWriter, record_run
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Moment, to_utc

KIND = "experiment read"
USUAL_EVENTS = 6  # how many kinds of event are counted unless they are named
MOST_MIXED = 0.1  # if more of the readers were in several arms, the test was not split by reader


@dataclass(frozen=True)
class Reading:
    """A stored run of `experiment read`. `metrics` are its rows of `experiment_metrics`."""

    run_id: int
    metrics: pl.DataFrame
    settings: dict[str, Any]
    notes: list[str]

    @property
    def decision(self) -> Decision:
        return Decision(**self.settings["decision"])


def experiment_read(
    name: str | None = None,
    *,
    db: PathLike = DEFAULT_DB,
    column: str | None = None,
    control: str | None = None,
    from_: Moment | None = None,
    shares: Shares = None,
    metric: str | None = None,
    days: int | None = None,
    until: Moment | None = None,
    placement: str | None = None,
    events: Names = None,
) -> Reading:
    """Compare a live test's arms with its control, and store the result as a run. It is safe to call every day.

    Give the `name` of a test of newsrec's. For one that was run elsewhere, give the `column` of the readers or log
    that holds the arms, the `control`'s value and the time that it ran `from_`; `shares`, `metric` and `days` are
    then as in `experiment_start`. `placement` says whose clicks count, and `events` which other events.
    """
    design = {"column": column, "control": control, "from": from_, "shares": shares, "metric": metric, "days": days}
    given = {option: value for option, value in design.items() if value is not None}
    if name and given:
        raise NewsrecError(
            f"--{next(iter(given))} is for a test that was run elsewhere. '{name}' had that set at its start."
        )
    check_days(days)
    ends_at = to_utc(until, "--until") if until else None

    with outcomes.opened(db) as (warehouse, scope), record_run(warehouse, KIND, {}) as run, step("Reading the test"):
        if name:
            subjects = own_test(scope, name, ends_at)
        elif column and control is not None and from_:
            starts_at, metric = to_utc(from_, "--from"), (metric or "clicks").strip().lower()
            subjects = outside_test(scope, column, str(control), starts_at, ends_at, days, shares, metric)
        else:
            raise NewsrecError(
                "Name an experiment, or give --column, --control and --from for one that was run elsewhere."
            )
        if subjects.readers.is_empty():
            raise NewsrecError("Every reader in this test is a bot, so there is nothing to read.")
        repeat = given | {"until": subjects.period.ends_at, "placement": placement, "events": ",".join(choices(events))}
        if shares is not None:
            repeat["shares"] = ",".join(f"{share:.6g}" for share in subjects.shares.values())
        options = [f"--{option}={value}" for option, value in repeat.items() if value not in (None, "")]
        command = [*KIND.split(), *([name] if name else []), *options]
        run.settings |= {"name": name, "column": column, "command": command}
        metrics = _read(run, scope, subjects, placement, choices(events))
        run.add("experiment_metrics", metrics)
    return Reading(run.run_id, metrics, run.settings, run.notes)


def _read(run: RunWriter, scope: Scope, subjects: Subjects, placement: str | None, events: list[str]) -> pl.DataFrame:
    names, period = list(subjects.shares), subjects.period
    clicks = outcomes.find_clicks(scope, period.starts_at, placement, subjects.sends)
    measured = outcomes.measure(scope, subjects.readers, clicks, _events(scope, events, subjects.metric))
    metric = outcomes.deciding_metric(subjects.metric, clicks, run.note)

    arms = subjects.readers["arm"].cast(pl.Enum(names)).to_physical().to_numpy().astype(np.intp)
    if fault := _fault(subjects, arms):
        run.note(f"There is no verdict. {fault}")
    elif subjects.mixed:
        run.note(f"{subjects.mixed:,} reader(s) were seen in more than one arm. Each counts in their first.")
    metrics = compare_arms(measured, arms, names, period, is_sound=not fault)
    run.settings |= asdict(period) | {
        "days": period.days,
        "is_final": period.is_final,
        "shares": subjects.shares,
        "metric": metric,
        "clicks": clicks and asdict(clicks),
        "fault": fault,
        "decision": asdict(decide(metrics, metric, is_over=period.is_final or subjects.is_stopped)),
    }
    return metrics


def _events(scope: Scope, named: list[str], metric: str) -> list[str]:
    """The kinds of event to count, among them the one that decides the test."""
    kinds = outcomes.event_kinds(scope)
    check_names("kind of event", named, kinds)
    check_names("metric", [metric], [*outcomes.METRICS, *kinds])
    return [kind for kind in kinds if kind in (metric, *(named or kinds[:USUAL_EVENTS]))]


def _fault(subjects: Subjects, arms: Arms) -> str | None:
    """Why the arms cannot be compared, if they cannot."""
    sizes = np.bincount(arms, minlength=len(subjects.shares))
    if subjects.mixed > MOST_MIXED * len(arms):
        return (
            f"{subjects.mixed / len(arms):.0%} of the readers were in more than one arm, so it was not split by reader."
        )
    if sizes_are_off(sizes, np.array([*subjects.shares.values()])):
        found = ", ".join(
            f"{arm} has {size:,} readers where {share * len(arms):,.0f} were expected"
            for (arm, share), size in zip(subjects.shares.items(), sizes, strict=True)
        )
        meant = "" if subjects.is_ours else " If the split was meant to be uneven, give --shares."
        return f"The arms' sizes are off: {found}. That is beyond chance, so readers were lost or misassigned.{meant}"
    return None
