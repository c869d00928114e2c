"""`experiment plan`: how long a test must run.

The same readers come back, so a test twice as long is not twice the evidence, and traffic alone does not say how much
it is. The plan therefore replays the logs' last weeks as tests with no difference, and measures their noise.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import sqrt

import numpy as np
import polars as pl
from scipy import special

from newsrec.errors import NewsrecError, check_names
from newsrec.experiments import outcomes, statistics
from newsrec.experiments.outcomes import Clicks
from newsrec.experiments.shares import MOST_ARMS, Shares, arm_shares
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log, step
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Moment, to_utc

WEEK = timedelta(days=7)
LENGTHS = (7, 14, 21, 28, 42, 56)  # whole weeks, as readers differ by the day of the week
SHORTEST_LOG = timedelta(days=6)  # a week of logs seldom runs from its first hour to its last
# Coming weeks may be noisier than past ones. In Deskdrop's first half year, three in four were within this factor.
ALLOWANCE = 1.3
SAFELY_ACTIVE = 2 * statistics.FEWEST_ACTIVE

EVERYONE = "select user_id, null as arm, $1::timestamp as assigned_at from readers where first_seen_at < $2"
_LATEST_SEND = "select max(occurred_at) from placement_activity where shown > 0 and occurred_at <= $1"
_RECIPIENTS = """
    select user_id, null as arm, min(occurred_at) as assigned_at from placement_activity
    where shown > 0 and occurred_at >= $1 and occurred_at < $2 group by user_id
"""


@dataclass(frozen=True)
class Plan:
    """`days` is None if no length is enough. `lengths` has a row for each that was tried."""

    days: int | None
    metric: str
    lift: float
    lengths: pl.DataFrame

    def __str__(self) -> str:
        wanted, last = f"A lift of {100 * self.lift:g}% in {self.metric}", self.lengths.row(-1, named=True)
        guess = "" if last["is_measured"] else " That is extrapolated from shorter logs."
        if self.days:
            return (
                f"{wanted} needs {self.days} days: such a test finds it {int(100 * last['power'])} times in 100.{guess}"
            )
        return f"{wanted} needs more than {last['days']} days.{guess} Test a bolder change, or on more readers."


@dataclass(frozen=True)
class Replay:
    """A stretch of the logs, taken as a test with one arm."""

    days: int
    readers: int
    active: float  # readers whose count is above zero
    total: float  # the sum of their counts
    noise: float  # see `statistics.relative_noise`
    is_measured: bool = True

    def stretched(self, days: int) -> "Replay":
        """A longer one. Only the noise of counting, 1 / total, is taken to shrink. The rest may be lasting."""
        counting = min(1 / self.total, self.noise)
        noise = self.noise - counting * (1 - self.days / days)
        active = self.readers * (1 - (1 - self.active / self.readers) ** (days / self.days))
        return replace(self, days=days, active=active, noise=noise, is_measured=False)


def experiment_plan(
    lift: float | str,
    *,
    db: PathLike = DEFAULT_DB,
    metric: str = "clicks",
    placement: str | None = None,
    arms: int = 2,
    shares: Shares = None,
    traffic: float | str = 1,
    power: float | str = 0.8,
    until: Moment | None = None,
) -> Plan:
    """How many days a test needs to find this `lift` (0.05, or `5%`) with this `power`, by the logs up to `until`.

    The readers are those who get the send named by `placement`, or else all. `traffic` is the part of them that will
    be in the test. The answer holds for a test that is started with it as its `days`.
    """
    wanted, part = _fraction(lift, "--lift", 0, 1), _fraction(traffic, "--traffic", 0, 1)
    sureness = _fraction(power, "--power", 0.5, 0.99)
    if not 2 <= arms <= MOST_ARMS:
        raise NewsrecError(f"--arms must be from 2 to {MOST_ARMS}; got {arms}.")
    parts = [part * share for share in arm_shares(shares, [f"arm {n + 1}" for n in range(arms)])]
    with outcomes.opened(db) as (_, scope), step("Replaying the logs"):
        check_names("metric", [metric := metric.strip().lower()], [*outcomes.METRICS, *outcomes.event_kinds(scope)])
        _, ends_at = outcomes.data_period(scope)
        ends_at = min(ends_at, to_utc(until, "--until")) if until else ends_at
        clicks = outcomes.find_clicks(scope, ends_at - WEEK, placement)
        metric = outcomes.deciding_metric(metric, clicks, lambda text: log.info("Note: %s", text))
        return plan_from(replays(scope, metric, clicks, ends_at), metric, wanted, parts, sureness)


def replays(scope: Scope, metric: str, clicks: Clicks | None, ends_at: datetime) -> Iterator[Replay]:
    """One for each of LENGTHS. It is measured if the logs hold that many days, and a week of earlier behaviour."""
    is_send = bool(clicks and clicks.evidence == "sends")
    clicks = clicks if is_send or metric in outcomes.CLICK_METRICS else None
    if clicks:
        outcomes.narrow_activity(scope, clicks)
    first = scope.value("select min(occurred_at) from placement_activity") if clicks else outcomes.data_period(scope)[0]
    logged = ends_at - (first or ends_at)
    if logged < SHORTEST_LOG:
        whose = f" of {clicks.placements[0]}" if clicks and clicks.placements else ""
        raise NewsrecError(f"A plan needs a week of logs{whose}, and there are {max(logged.days, 0)} whole day(s).")

    def measured(days: int) -> Replay:
        starts_at = ends_at - timedelta(days=days)
        if is_send:  # a test begins with a list
            starts_at = scope.value(_LATEST_SEND, starts_at) or starts_at
        period = starts_at, starts_at + timedelta(days=days)
        outcomes.request(scope, *period)
        readers = outcomes.choose_readers(scope, _RECIPIENTS if is_send else EVERYONE, *period)
        outcome = outcomes.measure(scope, readers, clicks, [] if metric in outcomes.METRICS else [metric])[metric]
        if not (total := outcome.counts.sum()):
            raise NewsrecError(f"The logs' last {days} days have no {metric} to plan by.")
        return Replay(
            days, readers.height, int(np.count_nonzero(outcome.counts)), total, statistics.relative_noise(outcome)
        )

    yield (longest := measured(LENGTHS[0]))
    for days in LENGTHS[1:]:
        if timedelta(days=days) + SHORTEST_LOG <= logged:
            yield (longest := measured(days))
        else:
            yield longest.stretched(days)


def plan_from(found: Iterable[Replay], metric: str, lift: float, parts: Sequence[float], power: float) -> Plan:
    """`parts` are the arms' shares of the replays' readers, the control's first."""
    error = statistics.error_rate(1, 1, is_final=True) / (len(parts) - 1)
    rows, days = [], None
    for replay in found:
        reach = -special.stdtrit(max(replay.readers * min(parts) - 1, 1), error / 2)
        control, treated = (ALLOWANCE * replay.noise / part for part in (parts[0], min(parts[1:])))
        chance, smallest = 0.0, None
        if replay.active * min(parts) >= SAFELY_ACTIVE:
            noise = sqrt(control + treated * (1 + lift) ** 2)  # a lift raises its arm's noise too
            chance = special.ndtr(lift / noise - reach) if noise else 1.0
            smallest = _smallest_lift(control, treated, reach + special.ndtri(power))
        rows.append((replay.days, round(sum(parts) * replay.readers), chance, smallest, replay.is_measured))
        if chance >= power:
            days = replay.days
            break
    columns = {"days": int, "readers": int, "power": float, "smallest_lift": float, "is_measured": bool}
    return Plan(days, metric, lift, pl.DataFrame(rows, columns, orient="row"))


def _smallest_lift(control: float, treated: float, errors: float) -> float | None:
    """The lift that is this many standard errors, given the two arms' noise. None if no lift is."""
    if (scale := 1 - errors**2 * treated) <= 0:
        return None
    return (1 + errors * sqrt(treated + control * scale)) / scale - 1


def _fraction(value: float | str, option: str, above: float, most: float) -> float:
    text = str(value).strip()
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = above
    if not above < number <= most:
        raise NewsrecError(f"{option} must be above {above:.0%} and at most {most:.0%}, as 60% or 0.6; got '{value}'.")
    return number
