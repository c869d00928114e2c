"""Filling many lists at once, a place at a time, each with its best story that breaks no rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Marks = NDArray[np.bool_]


@dataclass(frozen=True)
class Limit:
    """Candidates fall into cells, such as one list's sport, and each cell has room for so many picks."""

    cells: Numbers  # of each candidate, or -1 for none
    room: Numbers


@dataclass(frozen=True)
class Minimum:
    """Each list should have `count` of the marked candidates in its first `places`."""

    marks: Marks
    count: int
    places: int


def ranks(
    lists: Numbers,
    k: int,
    is_pinned: Marks,
    priority: NDArray[np.floating],
    limits: Sequence[Limit] = (),
    minima: Sequence[Minimum] = (),
    twins: tuple[Numbers, Numbers] | None = None,
) -> Numbers:
    """Each candidate's place from 1, or 0 if it is not picked.

    `lists` numbers each candidate's list from 0, in order, and a list's candidates come best first. Pinned ones lead,
    and count towards a limit but are never barred by one. Where lists compete for a cell's last room, the higher
    `priority` wins. `twins` are two arrays of candidates: picking one of the first bars that of the second.
    """
    placed, is_open = np.zeros(len(lists), np.int64), np.ones(len(lists), np.bool_)
    rooms = [np.append(limit.room, len(lists) + 1) for limit in limits]  # the last is for cell -1
    count = int(lists.max(initial=-1)) + 1
    for place in range(1, k + 1):
        is_waiting = np.ones(count, np.bool_)
        owed = _owed(lists, count, placed, minima, place)
        while True:
            for limit, room in zip(limits, rooms, strict=True):
                is_open &= is_pinned | (room[limit.cells] > 0)
            if not len(picks := _best(lists, is_open & is_waiting[lists], owed, is_pinned)):
                break
            for limit, room in zip(limits, rooms, strict=True):
                picks = picks[
                    is_pinned[picks] | (_turns(limit.cells[picks], priority[picks]) < room[limit.cells[picks]])
                ]
            for limit, room in zip(limits, rooms, strict=True):
                room -= np.bincount(limit.cells[picks] % len(room), minlength=len(room))
            placed[picks], is_open[picks], is_waiting[lists[picks]] = place, False, False
            if twins:
                is_open[twins[1][placed[twins[0]] > 0]] = False
        if is_waiting.all():
            break
    return placed


def _owed(lists: Numbers, count: int, placed: Numbers, minima: Sequence[Minimum], place: int) -> Numbers:
    """For each candidate, how many minima it would serve, if its list has no place to spare for other stories."""
    served, lacking = np.zeros(len(lists), np.int64), np.zeros(count, np.int64)
    for minimum in minima:
        lack = np.maximum(minimum.count - np.bincount(lists[minimum.marks & (placed > 0)], minlength=count), 0)
        lacking += lack
        served += minimum.marks & (lack[lists] > 0)
    places_left = max((minimum.places for minimum in minima), default=0) - place + 1
    return served * (lacking >= places_left)[lists]


def _best(lists: Numbers, is_open: Marks, owed: Numbers, is_pinned: Marks) -> Numbers:
    """Each list's first open candidate, among those that are pinned, or else that are owed most."""
    rows = np.flatnonzero(is_open)
    if owed.any():
        rows = rows[np.lexsort((-owed[rows], ~is_pinned[rows], lists[rows]))]
    return rows[np.diff(lists[rows], prepend=-1) != 0]


def _turns(cells: Numbers, priority: NDArray[np.floating]) -> Numbers:
    """How many others come before each in its cell."""
    order = np.lexsort((-priority, cells))
    turns = np.empty(len(cells), np.int64)
    turns[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    return turns
