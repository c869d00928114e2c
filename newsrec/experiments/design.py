"""What a live test is: its arms, its metric and its length."""

from dataclasses import dataclass
from datetime import datetime

from newsrec.errors import NewsrecError, check_names
from newsrec.warehouse.connection import Connection

MOST_DAYS = 365


@dataclass(frozen=True)
class Arm:
    arm: str
    model: str
    rules: str | None  # the text of a TOML file
    share: float


@dataclass(frozen=True)
class Experiment:
    """A row of the table `experiments`, with its arms. The first is the control."""

    experiment: str
    salt: str
    metric: str
    days: int | None
    created_at: datetime
    stopped_at: datetime | None
    kept_arm: str | None
    arms: list[Arm]


def stored_experiment(db: Connection, name: str) -> Experiment:
    check_names("experiment", [name], [known for (known,) in db.rows("select experiment from experiments order by 1")])
    row = db.frame("from experiments where experiment = $1", name).row(0, named=True)
    arms = db.rows("select arm, model, rules, share from experiment_arms where experiment = $1 order by position", name)
    return Experiment(**row, arms=[Arm(*arm) for arm in arms])


def check_days(days: int | None) -> None:
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise NewsrecError(f"--days must be from 1 to {MOST_DAYS}; got {days}.")
