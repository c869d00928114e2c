"""`experiment start`, `stop` and `list`."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from newsrec.errors import NewsrecError, check_names
from newsrec.experiments.design import check_days, stored_experiment
from newsrec.experiments.outcomes import METRICS, event_kinds
from newsrec.experiments.shares import MOST_ARMS, Shares, arm_shares
from newsrec.models import rankers
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.rules.options import Rules
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.settings import Moment, to_utc, utc_now

_NAME = re.compile(r"\w[\w.-]{0,59}")
_ARM = re.compile(r"([^=]*)=([^:]+)(?::(.+))?")


def experiment_start(
    name: str,
    arms: str | Iterable[str] | Mapping[str, str],
    *,
    db: PathLike = DEFAULT_DB,
    shares: Shares = None,
    metric: str = "clicks",
    days: int | None = None,
) -> pl.DataFrame:
    """Set up a live test, and return its arms. It begins with the first lists of `recommend(experiment=name)`.

    An arm is `NAME=MODEL` or `NAME=MODEL:RULES.toml`, and the first is the control. `metric` decides the test.
    With `days`, only that many count, and the result at their end is much sharper than an open-ended test's.
    Until it begins, starting it again replaces it.
    """
    _check_name("An experiment", name)
    check_days(days)
    if isinstance(arms, Mapping):
        arms = [f"{arm}={served}" for arm, served in arms.items()]
    parsed = [_parsed(text) for text in ([arms] if isinstance(arms, str) else arms)]
    if not 2 <= len(parsed) <= MOST_ARMS:
        raise NewsrecError(f"Give from 2 to {MOST_ARMS} arms, as in --arm control=most_read --arm new=auto.")
    rows = pl.DataFrame(parsed, {"arm": pl.String, "model": pl.String, "rules": pl.String}, orient="row")
    if repeated := rows["arm"].filter(rows["arm"].is_duplicated()).to_list():
        raise NewsrecError(f"Two arms are named '{repeated[0]}'.")
    rows = rows.with_columns(share=pl.Series(arm_shares(shares, rows["arm"].to_list())))

    with open_warehouse(db) as warehouse, warehouse.transaction():
        check_names("metric", [metric := metric.strip().lower()], [*METRICS, *event_kinds(warehouse)])
        if warehouse.value("select exists (from assignments where experiment = $1)", name):
            raise NewsrecError(
                f"The experiment '{name}' has begun, so it cannot change. Give the new one another name."
            )
        for table in ("experiments", "experiment_arms"):
            warehouse.execute(f"delete from {table} where experiment = $1", name)
        row = {"experiment": name, "salt": name, "metric": metric, "days": days, "created_at": utc_now()}
        warehouse.append("experiments", pl.DataFrame([row]))
        warehouse.append("experiment_arms", rows.with_row_index("position", 1).with_columns(experiment=pl.lit(name)))
    return rows


def experiment_stop(name: str, *, db: PathLike = DEFAULT_DB, keep: str | None = None, at: Moment | None = None) -> str:
    """End a live test, by default now. From then on every reader gets the arm `keep`, by default the control.

    Stopping it again changes only what is given. Returns the arm that is kept.
    """
    with open_warehouse(db) as warehouse:
        experiment = stored_experiment(warehouse, name)
        arms = [arm.arm for arm in experiment.arms]
        check_names("arm", [kept := keep or experiment.kept_arm or arms[0]], arms)
        stopped_at = to_utc(at, "--at") if at else experiment.stopped_at or utc_now().replace(microsecond=0)
        change = "update experiments set stopped_at = $2, kept_arm = $3 where experiment = $1"
        warehouse.execute(change, name, stopped_at, kept)
    return kept


def experiment_list(*, db: PathLike = DEFAULT_DB) -> pl.DataFrame:
    """A row for each arm of each live test, the latest test first."""
    with open_warehouse(db, "read") as warehouse:
        return warehouse.frame(
            "select * exclude (created_at, position) from experiment_overview order by created_at desc, position"
        )


def _check_name(what: str, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise NewsrecError(
            f"{what} needs a name of up to 60 letters, digits, dots, dashes and underscores; got '{name}'."
        )


def _parsed(text: str) -> tuple[str, str, str | None]:
    """An arm's name, model and rules."""
    if not (found := _ARM.fullmatch(text.strip())):
        raise NewsrecError(f"Write an arm as NAME=MODEL or NAME=MODEL:RULES.toml; got '{text}'.")
    name, model, file = found[1].strip(), found[2].strip().lower(), found[3]
    _check_name("An arm", name)
    check_names("model", [model], rankers.RANKERS)
    return name, model, _rules(Path(file).expanduser()) if file else None


def _rules(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise NewsrecError(f"The rules file {file} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise NewsrecError(f"The rules file {file} is not UTF-8 text.") from error
    Rules.parse(text, str(file))
    return text
