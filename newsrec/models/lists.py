"""Rows that belong to lists, each seen beside the others in its list."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from newsrec.models.scales import Array

ROWS_AT_ONCE = 10_000  # about what the processor's cache holds
MEANS_WEIGHT = 0.25  # a list's means drift as a site changes, so a model is slower to lean on them

Indices = NDArray[np.int64]


def list_sizes(groups: ArrayLike | None, rows: int) -> Indices:
    """The length of each list, given each row's. With no `groups`, the rows are one list."""
    groups = np.zeros(rows) if groups is None else np.asarray(groups)
    if groups.shape != (rows,):
        raise ValueError(f"groups must name a list for each of the {rows} rows.")
    starts = np.flatnonzero(np.r_[True, groups[1:] != groups[:-1]])
    if len(np.unique(groups[starts])) < len(starts):
        raise ValueError("The rows of each list must stand together.")
    return np.diff(np.r_[starts, rows])


def parts(sizes: Indices) -> list[tuple[slice, slice]]:
    """A few whole lists at a time: which rows, and which lists."""
    bounds = np.r_[0, np.cumsum(sizes)]
    cuts = np.unique(np.r_[np.searchsorted(bounds, np.arange(0, bounds[-1], ROWS_AT_ONCE)), len(sizes)])
    return [(slice(bounds[first], bounds[last]), slice(first, last)) for first, last in pairwise(cuts)]


@dataclass(frozen=True)
class Lists:
    """Inputs for lists of consecutive rows."""

    stories: Array  # a row for each story: its inputs less its list's means
    means: Array  # a row for each list, times MEANS_WEIGHT
    sizes: Indices

    @classmethod
    def of(cls, x: Array, sizes: Indices) -> Self:
        stories, means = np.empty(x.shape, x.dtype), np.empty((len(sizes), x.shape[1]), x.dtype)
        for rows, lists in parts(sizes):
            some = sizes[lists]
            means[lists] = np.add.reduceat(x[rows], np.cumsum(some) - some) / some[:, None].astype(x.dtype)
            np.subtract(x[rows], means[lists].repeat(some, axis=0), out=stories[rows])
        return cls(stories, means * MEANS_WEIGHT, sizes)

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    def sums(self, by_story: Array) -> Array:
        return np.add.reduceat(by_story, self.starts)

    def spread(self, by_list: Array) -> Array:
        return by_list.repeat(self.sizes, axis=0)

    def take(self, chosen: Indices) -> tuple["Lists", Indices]:
        """Some of the lists, and the numbers of their rows."""
        sizes = self.sizes[chosen]
        rows = (self.starts[chosen] - np.cumsum(sizes) + sizes).repeat(sizes) + np.arange(sizes.sum())
        return Lists(self.stories.take(rows, axis=0), self.means.take(chosen, axis=0), sizes), rows
