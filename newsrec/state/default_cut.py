"""Choosing the file's task and cut after a load.

A small log is cut as `compare` would cut it. A large one is cut as if it ended at its last midnight, so that a load
of today's rows neither goes through the whole log to find the cut, nor moves it, which would refit the text.
"""

from datetime import datetime, time, timedelta

from newsrec.state.checksums import LOGS
from newsrec.state.narrowing import narrowed, time_column
from newsrec.warehouse.scope import FileScope
from newsrec.warehouse.settings import Settings, default_settings

LARGE_LOG = 1_000_000  # rows
LONG_LOG = timedelta(days=7)

_CHOSEN = "select $1::timestamp, (task, test_from, replay, block_seconds, is_temporal)::varchar from settings"


def choose_settings(scope: FileScope, log_rows: int, changed_from: datetime) -> None:
    """`changed_from` is the time of the first row that has changed since they were last chosen."""
    midnight = _last_midnight(scope) if log_rows > LARGE_LOG else None
    if midnight and changed_from >= midnight and scope.rows(_CHOSEN, midnight) == scope.rows("from state_cut"):
        return
    forget_choice(scope)
    if midnight and (settings := _of_whole_days(scope, midnight)):
        scope.configure(**vars(settings))
        scope.execute(f"insert into state_cut {_CHOSEN}", midnight)
    elif settings := _of_all(scope):
        scope.configure(**vars(settings))


def forget_choice(scope: FileScope) -> None:
    scope.execute("delete from state_cut")


def _last_midnight(scope: FileScope) -> datetime | None:
    [(first_at, last_at)] = scope.rows("select first_at, last_at from data_period")
    return datetime.combine(last_at, time()) if last_at and last_at - first_at > LONG_LOG else None


def _of_whole_days(scope: FileScope, midnight: datetime) -> Settings | None:
    if scope.rows("select 1 from raw_impressions where is_held_out limit 1"):
        return None  # the publisher's cut stands
    times = {log: time_column(scope, log) for log in LOGS} | {"stored_first_reads": "read_at"}
    earlier = {t: f"from {scope.in_file(t)} where ({at} >= '{midnight}') is not true" for t, at in times.items()}
    with narrowed(scope, earlier):
        return _of_all(scope)


def _of_all(scope: FileScope) -> Settings | None:
    scope.materialise("task_periods")
    return default_settings(scope)
