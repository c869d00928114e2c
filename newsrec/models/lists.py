"""Feature columns of any scale, with gaps and outliers, as even inputs for a network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.models.saved import numbers, require
from newsrec.warehouse.runs import SEED

SAMPLE_ROWS = 20_000
ROWS_AT_ONCE = 10_000  # about what the processor's cache holds
WIDEST = 4  # standard deviations
# Inputs are rounded to this fraction of a standard deviation, so that a feature's last digit cannot steer a fit.
GRAIN = 64
MEANS_WEIGHT = 0.25  # a list's means drift as a site changes, so the network is slower to lean on them

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Lists:
    """Inputs for lists of consecutive rows."""

    stories: Array  # a row for each story: its inputs less its list's means
    means: Array  # a row for each list, times MEANS_WEIGHT
    sizes: Indices

    @classmethod
    def joined(cls, parts: Iterable["Lists"]) -> Self:
        return cls(*map(np.concatenate, zip(*((p.stories, p.means, p.sizes) for p in parts), strict=True)))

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


@dataclass(frozen=True)
class Scaling:
    """Each column is compressed by asinh, which is a logarithm away from zero, and then standardised.

    A gap takes the mean, and a column that often had gaps in training gets a second input that marks them.
    """

    columns: list[str]
    with_gaps: list[str]
    units: list[float]
    centres: list[float]
    spreads: list[float]

    @classmethod
    def fit(cls, examples: pl.DataFrame, columns: Sequence[str]) -> Self:
        sample = examples.select(columns).sample(min(len(examples), SAMPLE_ROWS), seed=SEED).cast(pl.Float64)
        size = pl.all().abs()
        units = sample.select((size.filter(size > 0).median() * 0.3).round_sig_figs(3).fill_null(1).clip(1e-30)).row(0)
        compressed = sample.select((pl.nth(place) / unit).arcsinh() for place, unit in enumerate(units))
        with_gaps = [column.name for column in sample if column.null_count() > 0.01 * len(sample)]
        # Rounding hides the order in which threads added up.
        centres = [round(centre or 0, 6) for centre in compressed.mean().row(0)]
        spreads = [round(spread or 0, 6) or 1 for spread in compressed.std().row(0)]
        return cls(list(columns), with_gaps, list(units), centres, spreads)

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        scaling = cls(**saved)
        count = len(scaling.columns)
        require(len({*scaling.columns}) == count > 0 and {*scaling.with_gaps} <= {*scaling.columns}, "columns")
        numbers([scaling.units, scaling.spreads], 2, count, low=1e-30)
        numbers(scaling.centres, count)
        return scaling

    @property
    def sources(self) -> list[str]:
        """The column behind each input."""
        return self.columns + self.with_gaps

    def lists(self, examples: pl.DataFrame) -> Iterator[Lists]:
        """The inputs for whole lists of consecutive examples, a few lists at a time."""
        sizes = examples["group_id"].rle().struct["len"].cast(pl.Int64).to_numpy()
        bounds = np.r_[0, np.cumsum(sizes)]
        cuts = np.unique(np.r_[np.searchsorted(bounds, np.arange(0, len(examples), ROWS_AT_ONCE)), len(sizes)])
        features = examples.select(self.columns).cast(pl.Float32)
        for first, last in pairwise(cuts):
            inputs, some = self._inputs(features[bounds[first] : bounds[last]].to_numpy(order="c")), sizes[first:last]
            means = np.add.reduceat(inputs, bounds[first:last] - bounds[first]) / some[:, None].astype(np.float32)
            yield Lists(inputs - means.repeat(some, axis=0), means * MEANS_WEIGHT, some)

    def _inputs(self, features: Array) -> Array:
        units, centres, spreads = np.array([self.units, self.centres, self.spreads], np.float32)
        with np.errstate(over="ignore"):
            values = np.arcsinh(features / units)
        values -= centres
        values *= GRAIN / spreads
        np.rint(values, out=values).clip(-WIDEST * GRAIN, WIDEST * GRAIN, out=values)
        values /= GRAIN
        is_gap = np.isnan(values)
        values[is_gap] = 0
        return np.hstack([values, np.float32(2) * is_gap[:, [*map(self.columns.index, self.with_gaps)]]])
