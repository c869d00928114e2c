"""Who is in a test and for how long: from our own records, or from a column if it was run elsewhere."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.experiments.design import stored_experiment
from newsrec.experiments.outcomes import choose_readers, data_period, request
from newsrec.experiments.shares import MOST_ARMS, Shares, arm_shares
from newsrec.warehouse.scope import Scope

_COLUMNS = """
    select distinct unnest(map_keys(extra)) from (
        select extra from raw_readers union all select extra from raw_events
        union all select extra from raw_impressions union all select extra from raw_ratings
    ) order by 1
"""


@dataclass(frozen=True)
class Period:
    starts_at: datetime
    ends_at: datetime
    planned_days: int | None

    @property
    def days(self) -> float:
        return (self.ends_at - self.starts_at) / timedelta(days=1)

    @property
    def is_final(self) -> bool:
        return self.days == self.planned_days


@dataclass(frozen=True)
class Subjects:
    """The readers of a test. They are also the scope's `experiment_readers`."""

    shares: dict[str, float]  # by arm, the control first
    period: Period
    readers: pl.DataFrame  # each one's `arm` and `assigned_at`
    metric: str
    is_ours: bool = False  # whether newsrec assigned them
    is_stopped: bool = False
    sends: list[str] = field(default_factory=list)
    mixed: int = 0  # how many were seen in more than one arm


def own_test(scope: Scope, name: str, until: datetime | None) -> Subjects:
    experiment = stored_experiment(scope, name)
    if not (starts_at := scope.value("select min(assigned_at) from assignments where experiment = $1", name)):
        raise NewsrecError(f"No reader is in '{name}' yet. Make lists with `newsrec recommend --experiment {name}`.")
    period = _period(scope, starts_at, experiment.days, until, experiment.stopped_at)
    request(scope, period.starts_at, period.ends_at)
    return Subjects(
        {arm.arm: arm.share for arm in experiment.arms},
        period,
        choose_readers(scope, "from assigned_readers where experiment = $1", name),
        experiment.metric,
        is_ours=True,
        is_stopped=experiment.stopped_at is not None,
        sends=[
            send for (send,) in scope.rows("select distinct send from sends where experiment = $1 order by 1", name)
        ],
    )


def outside_test(
    scope: Scope,
    column: str,
    control: str,
    starts_at: datetime,
    until: datetime | None,
    days: int | None,
    shares: Shares,
    metric: str,
) -> Subjects:
    """The arms are the values of a column of the readers, or else of the logs."""
    period = _period(scope, starts_at, days, until)
    request(scope, period.starts_at, period.ends_at, column)
    for view in ("listed_arms", "logged_arms"):
        scope.replace("found_arms", f"from {view}")
        if arms := [
            arm for (arm,) in scope.rows("select distinct arm from found_arms order by 1 limit $1", MOST_ARMS + 1)
        ]:
            break
    else:
        check_names("other column of the readers or logs", [column], ["placement", *scope.frame(_COLUMNS).to_series()])
        raise NewsrecError(f"The column '{column}' is blank in every row from {starts_at} on.")
    if not 2 <= len(arms) <= MOST_ARMS:
        how_many = "only one value" if len(arms) == 1 else f"over {MOST_ARMS} values"
        raise NewsrecError(f"The column '{column}' has {how_many}. A test needs from 2 to {MOST_ARMS} arms.")
    check_names("arm", [control], arms)
    arms.sort(key=lambda arm: arm != control)
    return Subjects(
        dict(zip(arms, arm_shares(shares, arms), strict=True)),
        period,
        choose_readers(scope, "select *, $1::timestamp as assigned_at from found_arms", starts_at),
        metric,
        mixed=scope.value("select count(*) from found_arms anti join bots using (user_id) where is_mixed"),
    )


def _period(scope: Scope, starts_at: datetime, days: int | None, *limits: datetime | None) -> Period:
    _, data_ends_at = data_period(scope)
    if data_ends_at <= starts_at:
        raise NewsrecError(f"The test began at {starts_at}, and the logs end at {data_ends_at}. Load later logs first.")
    ends_at = min(filter(None, [data_ends_at, starts_at + timedelta(days=days) if days else None, *limits]))
    if ends_at <= starts_at:
        raise NewsrecError(f"The test began at {starts_at}, so there is nothing to read up to {ends_at}.")
    return Period(starts_at, ends_at, days)
