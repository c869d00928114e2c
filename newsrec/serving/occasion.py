"""The moment that lists are for, and the training that suits it."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from newsrec.errors import NewsrecError
from newsrec.tasks.schedule import DAY, HOUR, MINUTE, Length, Schedule, to_length, to_zone
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.settings import Moment, to_utc, utc_now

NEAR = 30 * MINUTE  # a model for lists at 06:30 serves from 06:00 to 07:00
_ZONE_NAMED = re.compile(r"(.*?)\s+([A-Za-z_]+(?:/[\w+-]+)+|UTC)")
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")


@dataclass(frozen=True)
class When:
    """The options `--at`, `--timezone`, `--every` and `--max-data-age`."""

    at: Moment | None = None
    timezone: str | None = None
    every: Length | None = None
    max_data_age: Length | None = None


@dataclass(frozen=True)
class Occasion:
    as_of: datetime  # the lists know what happened before this
    shown_at: datetime  # and hold only stories that are out at this time
    end: datetime  # of the data
    first_at: datetime | None  # the time that the logs cover, if they have times
    last_at: datetime | None
    zone: str
    every: timedelta | None
    is_replay: bool  # whether a date was given, so that nothing in the file from after it may count

    @classmethod
    def of(cls, db: Connection, when: When) -> "Occasion":
        [(first_at, last_at)] = db.rows("select first_at, last_at from data_period")
        is_all_known = last_at and not db.rows("select 1 from impressions limit 1")  # a click can take a while
        if (end := next_minute(last_at) if is_all_known else end_of_data(db)) is None:
            raise NewsrecError("The file has no reads, clicks or ratings to recommend from. Load some first.")
        if last_at is None and (when.at is not None or when.every is not None):
            raise NewsrecError("--at and --every need data with times, and this data has none.")
        at, zone = when.at, when.timezone
        if isinstance(at, str) and (named := _ZONE_NAMED.fullmatch(at.strip())):
            at, zone = named[1], named[2]
        zone = to_zone(zone).key
        every = None if when.every is None else Schedule.of(when.every).every
        if at is None:  # unlabelled impressions may run on past the last outcome
            as_of = max(end, next_minute(db.value("select max(occurred_at) from click_lists") or datetime.min))
            shown_at, is_replay = max(as_of, utc_now()), False
        elif by_the_clock := _by_the_clock(at, zone):
            as_of, shown_at, is_replay = by_the_clock, by_the_clock, False
        else:
            as_of = shown_at = to_utc(at, "--at", zone)
            is_replay = True
        if when.max_data_age is not None or (at is not None and not is_replay):
            _check_age(last_at, shown_at, when.max_data_age, every)
        if at is not None and not db.rows("select 1 from stored_first_reads where due_at < $1 limit 1", as_of):
            first = db.value("select min(due_at) from stored_first_reads")
            raise NewsrecError(f"--at {as_of} is before anything was read. The first read: {first or 'none'}.")
        return cls(as_of, shown_at, end, first_at, last_at, zone, every, is_replay)

    @property
    def known_until(self) -> datetime:
        return min(self.as_of, self.end)

    @property
    def midnight(self) -> datetime:
        """Where training stops, so that one model serves all day. A log of a day or two cannot spare its last."""
        midnight, first_at = datetime.combine(self.known_until, time()), self.first_at or self.known_until
        return midnight if midnight - first_at >= (self.known_until - first_at) / 2 else self.known_until

    def suits(self, schedule: Schedule) -> bool:
        """Whether a model of lists on this schedule is one for this moment."""
        is_on_time = schedule.every <= HOUR or schedule.distance(self.as_of) <= NEAR
        return is_on_time and self.every in (None, schedule.every)

    def schedule(self, usual: timedelta) -> Schedule:
        """One that suits, for when no comparison does. With no `--every` it serves any time of day."""
        schedule = Schedule(self.every or min(usual, HOUR))
        if schedule.every <= HOUR:
            return schedule
        return Schedule(schedule.every, zone=self.zone).through(self.as_of - (self.as_of - datetime.min) % NEAR)


def end_of_data(db: Connection, before: datetime = datetime.max) -> datetime | None:
    """The first whole minute by which the outcome of everything that happened `before` some time is known."""
    last = db.value("select max(due_at) from logged_facts where kind != 'shown' and occurred_at < $1", before)
    return last and next_minute(last)


def next_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0) + MINUTE


def _by_the_clock(at: Moment, zone: str) -> datetime | None:
    """For `now`, the end of this minute. For a time of day, the nearest such time, which a job's retry shares."""
    text, now = str(at).strip().lower(), utc_now()
    if text == "now":
        return next_minute(now)
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    today = now.replace(tzinfo=UTC).astimezone(to_zone(zone)).date()
    times = (datetime.combine(today + n * DAY, time(int(clock[1]), int(clock[2]))) for n in (-1, 0, 1))
    return min((to_utc(local, "--at", zone) for local in times), key=lambda moment: abs(moment - now))


def _check_age(last_at: datetime | None, moment: datetime, limit: Length | None, every: timedelta | None) -> None:
    most = max(DAY, 2 * (every or HOUR)) if limit is None else to_length(limit, "--max-data-age")
    if last_at is not None and moment - last_at > most:
        raise NewsrecError(
            f"The data is {in_words(moment - last_at)} old: it ends at {last_at:%Y-%m-%d %H:%M} UTC. Lists from "
            f"it would be stale, so none were made. Load newer logs, or raise --max-data-age "
            f"from {in_words(most)}."
        )


def in_words(length: timedelta) -> str:
    unit, size = ("day", DAY) if length >= 2 * DAY else ("hour", HOUR) if length >= 2 * HOUR else ("minute", MINUTE)
    return f"{length // size:,} {unit}{'' if length // size == 1 else 's'}"
