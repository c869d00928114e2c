"""The one-row `settings` table: which task, cut and replay mode the views describe."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from newsrec.errors import NewsrecError, check_names
from newsrec.tasks import LISTS_FOR_READERS, TASKS, Task
from newsrec.tasks.schedule import DAY, Length, Schedule, to_zone
from newsrec.warehouse.connection import Connection

REPLAYS = ("live", "exposure", "frozen")
TRAINING_BLOCKS = 4

Moment = datetime | date | str


@dataclass(frozen=True)
class Settings:
    task: str
    test_from: datetime
    replay: str
    block_seconds: int
    is_temporal: bool


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def to_utc(moment: Moment, option: str, zone: str = "UTC") -> datetime:
    """A time as the file stores it: UTC, with no zone. Text is ISO 8601. A time that names no zone is in `zone`."""
    if isinstance(moment, str):
        try:
            return to_utc(datetime.fromisoformat(moment.strip()), option, zone)
        except (ValueError, OverflowError) as error:
            message = f"{option} must be a time such as 2024-05-31 or '2024-05-31 18:00'; got '{moment}'."
            raise NewsrecError(message) from error
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return moment.replace(tzinfo=moment.tzinfo or to_zone(zone)).astimezone(UTC).replace(tzinfo=None)


def _periods(db: Connection) -> dict[str, dict[str, Any]]:
    found = {row["task"]: row for row in db.frame("from task_periods").iter_rows(named=True)}
    return {task: found[task] for task in TASKS if task in found}


def supported_tasks(db: Connection) -> list[str]:
    """The tasks that the data has examples for, the most particular first."""
    return list(_periods(db))


def resolve(
    db: Connection,
    task: str | None = None,
    test_from: Moment | None = None,
    replay: str | None = None,
    schedule: Schedule | None = None,
) -> Settings:
    """Check a user's choices against the data, and fill in the protocol's defaults."""
    check_names("task", [task] if task else [], TASKS)
    check_names("replay mode", [replay] if replay else [], REPLAYS)
    periods = _periods(db)
    task = task or next(iter(periods), None)
    if task is None:
        needs = "; or ".join(task.needs for task in TASKS.values())
        raise NewsrecError(f"The file has nothing to learn from. It needs {needs}.")
    if task not in periods:
        raise NewsrecError(f"The {task} task needs {TASKS[task].needs}, and this file has none.")
    period = periods[task]
    if not period["is_temporal"]:
        if test_from is not None:
            raise NewsrecError("--test-from needs data with times. This data has none, so it is split in file order.")
        if replay not in (None, "frozen"):
            raise NewsrecError(f"--replay {replay} needs data with times. This data has none, so it runs frozen.")

    cut = _cut(TASKS[task], period, test_from, schedule or TASKS[task].schedule())
    if test_from is not None and not period["first_at"] < cut <= period["last_at"]:
        raise NewsrecError(
            f"--test-from {cut} leaves nothing to {'train' if cut <= period['first_at'] else 'test'} on: "
            f"the data runs from {period['first_at']} to {period['last_at']}."
        )
    return settings_for(task, period["first_at"], cut, replay or "live", is_temporal=period["is_temporal"])


def resolve_scheduled(
    db: Connection,
    task: str | None,
    test_from: Moment | None,
    replay: str | None,
    every: Length | None,
    at: str | time | None,
    timezone: str | None,
) -> tuple[Settings, Schedule | None]:
    """As `resolve`, with when the lists are remade. Those options alone choose the task that makes readers' lists."""
    is_scheduled = any(option is not None for option in (every, at, timezone))
    task = resolve(db, task or (LISTS_FOR_READERS.name if is_scheduled else None)).task
    schedule = TASKS[task].schedule(every, at, timezone)
    return resolve(db, task, test_from, replay, schedule), schedule


def _cut(task: Task, period: dict[str, Any], test_from: Moment | None, schedule: Schedule | None) -> datetime:
    if test_from is not None:
        cut = to_utc(test_from, "--test-from")
        return task.rounded(cut) if schedule and schedule == Schedule(task.cut_step or DAY) else cut
    cut, first_at = task.rounded(period["test_from"]), period["first_at"]
    length = period["last_at"] - first_at
    if schedule and schedule.every < DAY and cut - first_at < length / 2:  # a short log has no midnight to spare
        return (first_at + 0.8 * length).replace(second=0, microsecond=0)
    return cut


def settings_for(task: str, first_at: datetime, cut: datetime, replay: str, *, is_temporal: bool) -> Settings:
    """Settings for a training period from `first_at` to `cut`, which sets the length of its blocks."""
    unit = TASKS[task].cut_step or timedelta(seconds=1)
    block = max((cut - first_at) / TRAINING_BLOCKS // unit, 1) * unit
    return Settings(task, cut, replay if is_temporal else "frozen", int(block.total_seconds()), is_temporal)


def default_settings(db: Connection) -> Settings | None:
    """Those of the data's main task, if it has one. A load stores them in the file."""
    for task, period in _periods(db).items():
        return settings_for(task, period["first_at"], period["test_from"], "live", is_temporal=period["is_temporal"])
    return None
