"""When lists are remade: at a time of day, and at even steps from it by the clock on the wall."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import groupby, pairwise
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

from newsrec.errors import NewsrecError, check_names

MINUTE, HOUR, DAY, WEEK = (timedelta(**{unit: 1}) for unit in ("minutes", "hours", "days", "weeks"))
SHORTEST = 5 * MINUTE
_UNITS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE}
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_TIME_OF_DAY = re.compile(r"(?:([a-z]{3,9}),?\s+)?([01]?\d|2[0-3])[:.]([0-5]\d)(?::00)?")
_ORIGIN = datetime.min  # 00:00 on a Monday

Length = str | timedelta


def to_length(length: Length, option: str) -> timedelta:
    if isinstance(length, timedelta):
        return length
    if not (found := _LENGTH.fullmatch(length.strip().lower())):
        raise NewsrecError(f"{option} must be a length of time with its unit, such as 90m, 48h or 7d; got '{length}'.")
    return float(found[1]) * next(size for unit, size in _UNITS.items() if unit[0] == found[2][0])


def to_zone(name: str | None) -> ZoneInfo:
    if name is not None and name != "UTC":
        check_names("time zone", [name], available_timezones())
    return ZoneInfo(name or "UTC")


@dataclass(frozen=True)
class Schedule:
    every: timedelta
    offset: timedelta = timedelta(0)  # of the first list from 00:00 on a Monday, and less than `every`
    zone: str = "UTC"

    @classmethod
    def of(cls, every: Length, at: str | time | None = None, timezone: str | None = None) -> Self:
        """From the options `--every`, `--at` and `--timezone`."""
        step = to_length(every, "--every")
        if not SHORTEST <= step <= WEEK or step % MINUTE:
            raise NewsrecError(f"--every must be whole minutes, from 5m to 7d; got '{every}'.")
        offset = timedelta(0) if at is None else _offset(str(at), step)
        return cls(step, offset % step, to_zone(timezone).key)

    @classmethod
    def of_run(cls, settings: Mapping[str, Any], usual: timedelta) -> Self:
        """From a run's stored `options`. A run of format version 1 has none, and had the `usual` interval."""
        return cls.of(settings.get("every") or usual, settings.get("at"), settings.get("timezone"))

    @property
    def options(self) -> dict[str, str]:
        """What `of` takes."""
        count, unit = self._in_units
        first = _ORIGIN + self.offset
        weekday = f"{_WEEKDAYS[first.weekday()]} " if self.every == WEEK or first.day > 1 else ""
        return {"every": f"{count}{unit[0]}", "at": f"{weekday}{first:%H:%M}", "timezone": self.zone}

    @property
    def flags(self) -> str:
        """As options of `compare`, less those that have their default."""
        every, at, zone = self.options.values()
        given = {"--every": every, "--at": self.offset and at, "--timezone": zone != "UTC" and zone}
        return shlex.join(word for option, value in given.items() if value for word in (option, str(value)))

    @property
    def how_often(self) -> str:
        """Such as `every hour` or `every 15 minutes`."""
        count, unit = self._in_units
        return f"every {unit}" if count == 1 else f"every {count} {unit}s"

    def __str__(self) -> str:
        if self.every <= HOUR and not self.offset:
            return self.how_often
        return f"{self.how_often} {'from' if self.every % DAY else 'at'} {self.options['at']} {self.zone}"

    @property
    def _in_units(self) -> tuple[int, str]:
        return next((self.every // size, unit) for unit, size in _UNITS.items() if not self.every % size)

    def through(self, moment: datetime) -> Self:
        """The same interval, moved so that a list is made at this minute (UTC)."""
        local = moment.replace(tzinfo=UTC, second=0, microsecond=0).astimezone(ZoneInfo(self.zone))
        return type(self)(self.every, (local.replace(tzinfo=None) - _ORIGIN) % self.every, self.zone)

    def distance(self, moment: datetime) -> timedelta:
        """From a moment (UTC) to the nearest list."""
        return min(abs(made - moment) for made in self._times(moment, moment))

    def stretches(self, first: datetime, last: datetime) -> Iterator[tuple[datetime, datetime, timedelta]]:
        """Rows for the view `schedule` that cover this time: when a run of even steps starts and ends, and the step."""
        if self.zone == "UTC":
            yield _ORIGIN + self.offset, datetime(9999, 1, 1), self.every
            return
        for step, pairs in groupby(pairwise(self._times(first, last)), lambda pair: pair[1] - pair[0]):
            run = list(pairs)
            yield run[0][0], run[-1][1], step

    def _times(self, first: datetime, last: datetime) -> list[datetime]:
        """The lists' times in UTC, from before `first` to after `last`.

        A time that the clocks skip falls an hour later. One that they repeat has a second list only if lists are
        made at least hourly.
        """
        zone, start = ZoneInfo(self.zone), first - DAY
        start -= (start - _ORIGIN - self.offset) % self.every
        walls = (start + n * self.every for n in range((last + DAY - start) // self.every + 2))
        folds = (0, 1) if self.every <= HOUR else (0,)
        local = (wall.replace(tzinfo=zone, fold=fold) for wall in walls for fold in folds)
        return sorted({moment.astimezone(UTC).replace(tzinfo=None) for moment in local})


def _offset(at: str, every: timedelta) -> timedelta:
    found = _TIME_OF_DAY.fullmatch(at.strip().lower())
    days = [day for day, name in enumerate(_WEEKDAYS) if found and name.lower().startswith(found[1] or "")]
    if not (found and days):
        raise NewsrecError(f"--at must be a time of day, such as 06:30, or 'sat 08:00' for weekly lists; got '{at}'.")
    if found[1] and every <= DAY:
        raise NewsrecError(f"--at '{at}' names a weekday, so it needs --every 7d.")
    return timedelta(days=days[0], hours=int(found[2]), minutes=int(found[3]))
