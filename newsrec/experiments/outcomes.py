"""Counting what each reader of a test did, in it and before it. The counting is in sql/experiments."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError, check_names
from newsrec.experiments.statistics import Earlier, Floats, Outcome
from newsrec.paths import PathLike
from newsrec.warehouse.connection import Connection, literal
from newsrec.warehouse.file import Warehouse
from newsrec.warehouse.scope import Scope

CLICK_METRICS = ("clicks", "click_rate")
METRICS = (*CLICK_METRICS, "reads", "return_days")

_READERS = """
    select row_number() over () - 1 as reader, user_id, arm, assigned_at from ({rows})
    anti join bots using (user_id) where assigned_at < (select ends_at from experiment_request)
"""
# Where a placement's clicks may be recorded, the best first.
_PLACEMENTS = {
    "sends": "select lower(send) from send_names",
    "impressions": "select distinct lower(placement) from impressions where is_clicked is not null",
    "reads": "select distinct lower(placement) from events",
}


@dataclass(frozen=True)
class Clicks:
    """Which rows of `placement_activity` are a test's clicks."""

    evidence: str
    placements: list[str] | None = None
    is_tagged: bool = True  # whether the log says that they came from there


@contextmanager
def opened(db: PathLike) -> Iterator[tuple[Warehouse, Scope]]:
    with pipeline.opened(db) as (warehouse, scope):
        scope.materialise("first_reads", "bots")
        yield warehouse, scope


def data_period(db: Connection) -> tuple[datetime, datetime]:
    """The time of the first row, and a time just after the last."""
    [(first, last)] = db.rows("select first_at, last_at from data_period")
    if last is None:
        raise NewsrecError("A live test needs logs with times, and this file has none.")
    return first, last + timedelta(seconds=1)


def event_kinds(db: Connection) -> list[str]:
    """The commonest first."""
    kinds = db.rows("select event_type from kept_events group by all order by count(*) desc, event_type")
    return [kind for (kind,) in kinds if kind not in METRICS]


def find_clicks(scope: Scope, since: datetime, placement: str | None, sends: Sequence[str] = ()) -> Clicks | None:
    """Those of the named placement or send, else of `sends`, else of any impressions from `since`."""
    names = [name.strip().lower() for name in ([placement] if placement else sends)]
    if not names:
        is_logged = scope.value(
            "select exists (from impressions where is_clicked is not null and shown_at >= $1)", since
        )
        return Clicks("impressions") if is_logged else None
    scope.materialise("send_names")
    known: set[str] = set()
    for evidence, query in _PLACEMENTS.items():
        known |= {name for (name,) in scope.rows(query) if name}
        if known >= set(names):
            untagged = "from send_names where not is_tagged and list_contains($1, lower(send))"
            return Clicks(evidence, names, is_tagged=not scope.rows(untagged, names))
    check_names("placement or send", names, sorted(known))
    return None


def request(scope: Scope, starts_at: datetime, ends_at: datetime, arm_column: str | None = None) -> None:
    changed = "$1::timestamp as starts_at, $2::timestamp as ends_at, $3::varchar as arm_column"
    query = f"select * replace ({changed}) from experiment_request"
    scope.replace("experiment_request", query, starts_at, ends_at, arm_column)


def choose_readers(scope: Scope, rows: str, *params: object) -> pl.DataFrame:
    """Make these rows of `user_id`, `arm` and `assigned_at` the test's readers, less bots and those who joined later.

    Returns each one's `arm` and `assigned_at`, in the order of `measure`.
    """
    scope.replace("experiment_readers", _READERS.format(rows=rows), *params)
    return scope.frame("select arm, assigned_at from experiment_readers order by reader")


def measure(scope: Scope, readers: pl.DataFrame, clicks: Clicks | None, events: Sequence[str]) -> dict[str, Outcome]:
    """Every metric that the data has, for the chosen readers. Those who did nothing have zeros."""
    found = _columns(scope.frame("from experiment_reads"), readers.height)
    joined = readers["assigned_at"].dt.epoch("s").to_numpy() / 86400
    shared = [found["reads_before"], found["return_days_before"], joined - joined.min()]

    outcomes = {}
    if clicks:
        narrow_activity(scope, clicks)
        listed = _columns(scope.frame("from experiment_clicks"), readers.height)
        before = Earlier(listed["clicks_before"], listed["shown_before"], *shared)
        outcomes["clicks"] = Outcome(listed["clicks"], before)
        if clicks.evidence != "reads":
            outcomes["click_rate"] = Outcome(listed["clicks"], before, listed["shown"])
    before = Earlier(*shared)
    outcomes |= {name: Outcome(found[name], before) for name in ("reads", "return_days")}
    if events:
        rows = scope.frame("from experiment_events where list_contains($1, event_type)", list(events))
        for kind in events:
            counted = _columns(rows.filter(event_type=kind).drop("event_type"), readers.height)
            outcomes[kind] = Outcome(counted["n"], Earlier(counted["n_before"], *shared))
    return outcomes


def deciding_metric(wanted: str, clicks: Clicks | None, note: Callable[[str], None]) -> str:
    """The metric that was wanted, unless the logs cannot show it truly."""
    if wanted not in CLICK_METRICS:
        return wanted
    if clicks is None:
        note("No clicks are counted, so all reads decide. To count a send's or widget's, name it with `--placement`.")
        return "reads"
    if not clicks.is_tagged:
        note(
            "The log does not say which reads came from the send, so `clicks` includes listed stories that readers "
            "would have found anyway. All reads decide instead. Log the send's name as the placement of its links."
        )
        return "reads"
    if wanted == "click_rate" and clicks.evidence == "reads":
        note("The log does not say what was shown, so there is no click rate, and clicks decide.")
        return "clicks"
    return wanted


def narrow_activity(scope: Scope, clicks: Clicks) -> None:
    """Leave in `placement_activity` only the rows of these clicks, and of what was shown for them."""
    named = f"placement in ({', '.join(map(literal, clicks.placements))})" if clicks.placements else "true"
    condition = f"evidence = {literal(clicks.evidence)} and {named}".replace("{", "{{").replace("}", "}}")
    scope.redefine("placement_activity", f"from {{in_file}} where {condition}")


def _columns(rows: pl.DataFrame, readers: int) -> dict[str, Floats]:
    places = rows["reader"].to_numpy()
    return {
        column.name: np.bincount(places, column.to_numpy(), readers).astype(float) for column in rows.drop("reader")
    }
