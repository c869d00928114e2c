from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from newsrec import NewsrecError
from newsrec.tasks.schedule import Schedule

ZONE = "Europe/Copenhagen"  # its clocks went forward on 2024-03-31, and back on 2024-10-27


def times(schedule, first, last):
    """The lists from `first` to `last`, as the view `schedule` gives them."""
    found = []
    for start, end, step in schedule.stretches(first, last):
        start += max((first - start) // step, 0) * step
        while start < min(end, last):
            found += [start] * (start >= first)
            start += step
    return found


def on_the_wall(moment):
    return f"{moment.replace(tzinfo=UTC).astimezone(ZoneInfo(ZONE)):%H:%M}"


@pytest.mark.parametrize(("day", "hours"), [(datetime(2024, 3, 31), 23), (datetime(2024, 10, 27), 25)])
def test_a_local_hour_holds_across_a_change_of_the_clocks(day, hours):
    first, last = day - timedelta(days=2), day + timedelta(days=2)
    daily = times(Schedule.of("1d", "06:30", ZONE), first, last)
    assert [*map(on_the_wall, daily)] == ["06:30"] * 4
    assert [(b - a) / timedelta(hours=1) for a, b in pairwise(daily)] == [24, hours, 24]
    assert {*map(on_the_wall, times(Schedule.of("6h", "06:00", ZONE), first, last))} == {
        "00:00",
        "06:00",
        "12:00",
        "18:00",
    }
    for every in (timedelta(hours=1), timedelta(minutes=15)):
        assert {b - a for a, b in pairwise(times(Schedule.of(every, None, ZONE), first, last))} == {every}


def test_a_time_that_the_clocks_skip_or_repeat_still_has_one_list():
    schedule = Schedule.of("1d", "02:30", ZONE)
    assert times(schedule, datetime(2024, 3, 31), datetime(2024, 4, 1)) == [datetime(2024, 3, 31, 1, 30)]
    assert times(schedule, datetime(2024, 10, 27), datetime(2024, 10, 28)) == [datetime(2024, 10, 27, 0, 30)]


def test_weekly_lists_fall_on_monday_or_on_a_named_day():
    month = datetime(2024, 5, 1), datetime(2024, 6, 1)
    assert {f"{time:%a %H:%M}" for time in times(Schedule.of("1w"), *month)} == {"Mon 00:00"}
    assert {f"{time:%a %H:%M}" for time in times(Schedule.of("7 days", "Sat 8:00"), *month)} == {"Sat 08:00"}


@pytest.mark.parametrize("given", [("15m",), ("36h", "06:30"), ("1w", "sat 08:00", ZONE), ("2d", "tue 01:00")])
def test_a_run_can_store_its_schedule(given):
    schedule = Schedule.of(*given)
    assert Schedule.of_run(schedule.options, timedelta(days=1)) == schedule


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("4m",), "from 5m to 7d"),
        (("8d",), "from 5m to 7d"),
        (("5.5m",), "whole minutes"),
        (("15",), "with its unit"),
        (("1d", "25:00"), "time of day"),
        (("1d", "sat 08:00"), "--every 7d"),
        (("1d", "06:30", "Europe/Copenhagn"), "Did you mean 'Europe/Copenhagen'"),
    ],
)
def test_mistakes_are_named(given, message):
    with pytest.raises(NewsrecError, match=message):
        Schedule.of(*given)
