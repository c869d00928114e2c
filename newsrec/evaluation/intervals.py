"""95% intervals, from a jackknife over readers and over days. Differences are paired.

A reader's lists are alike, and so are a day's, as its readers share its stories. Leaving out each reader in turn
measures the first, and each day the second. Both include the chance in a single reader's day, so that is taken off
once (two-way clustering, after Cameron, Gelbach and Miller).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

# Readers are left out in at most this many random groups, which bounds the work and keeps each reader whole.
READER_GROUPS = 256
# Fewer days say too little of how days differ. They are given the margin of this many, and the verdict says so.
FEW_DAYS = 5

Contender = tuple[str, str]  # model, feature set
Floats = NDArray[np.float64]
KEY = ["model", "feature_set", "slice", "metric"]
_BOUNDS = {
    **dict.fromkeys(("auc", "mrr", "ndcg", "recall", "precision", "hit_rate", "caught", "f1"), (0.0, 1.0)),
    **dict.fromkeys(("mse", "rmse", "mae", "diversity", "novelty"), (0.0, np.inf)),
}
_FIGURES = {"value": pl.Float64, "low": pl.Float64, "high": pl.Float64, "n": pl.Int64}


def margin(readers: int, days: float, comparisons: int = 1) -> float:
    """How many standard errors an interval reaches to each side, if this many are all to hold with 95% confidence."""
    from scipy.special import stdtrit  # slow to import, and serving a list may not need it

    units = readers if days <= 1 else min(readers, max(days, FEW_DAYS))
    return float(stdtrit(units - 1, 1 - 0.025 / comparisons))


@dataclass(frozen=True)
class _Jackknife:
    """A figure, and how far it moves without each group of readers, each day, and each group's day."""

    value: float
    moves: tuple[Floats, ...]
    weights: Floats  # groups x days: how many of its lists each holds

    @classmethod
    def of_mean(cls, totals: Floats, weights: Floats) -> Self:
        """From two arrays of groups x days."""
        weight = weights.sum()
        value = totals.sum() / weight if weight else np.nan
        excess = totals - value * weights
        parts = [(excess.sum(axis), weight - weights.sum(axis)) for axis in (1, 0, ())]
        moves = (np.divide(part, rest, out=np.zeros_like(part), where=rest > 1e-9 * weight) for part, rest in parts)
        return cls(value, tuple(moves), weights)

    def __sub__(self, other: Self) -> "_Jackknife":
        moves = tuple(mine - theirs for mine, theirs in zip(self.moves, other.moves, strict=True))
        return _Jackknife(self.value - other.value, moves, self.weights + other.weights)

    def root(self) -> "_Jackknife":
        root = np.sqrt(self.value)
        return _Jackknife(root, tuple(move / (2 * root or 1) for move in self.moves), self.weights)

    def interval(self, least: float = -np.inf, most: float = np.inf) -> tuple[float, float | None, float | None]:
        counts = [int(np.count_nonzero(self.weights.sum(axis))) for axis in (1, 0, ())]
        if counts[0] < 2:
            return self.value, None, None
        readers, days, both = ((move**2).sum() * (n - 1) / n for move, n in zip(self.moves, counts, strict=True))
        daily = self.weights.sum(0)
        even_days = daily.sum() ** 2 / (daily**2).sum()  # a quiet Sunday is worth less than a whole day
        reach = margin(counts[0], even_days if counts[1] > 1 else 1) * np.sqrt(
            max(readers + days - both, readers, days)
        )
        return self.value, max(self.value - reach, least), min(self.value + reach, most)


def estimates(totals: pl.DataFrame, pairs: Iterable[tuple[Contender, Contender]]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows for `metrics` and `metric_differences`, from each `reader_group`'s `total` and `n` under every KEY.

    With a column `day`, days are left out as well as readers. With a column `weight`, a mean is over that, not `n`.
    `rmse` is added wherever there is `mse`. With a single reader there is nothing to leave out: no interval.
    """
    pairs, metrics, differences = list(dict.fromkeys(pairs)), [], []
    for (part, metric), means, sizes in _means(totals):
        for contender, mean in means.items():
            bounds = _BOUNDS.get(metric.partition("@")[0], ())
            metrics.append((*contender, part, metric, *mean.interval(*bounds), sizes[contender]))
        differences += [
            (*one, part, metric, *other, *(means[one] - means[other]).interval(), sizes[one])
            for one, other in pairs
            if one != other and one in means and other in means
        ]
    return _frame(metrics, KEY), _frame(differences, [*KEY, "versus_model", "versus_feature_set"])


def _means(
    totals: pl.DataFrame,
) -> Iterator[tuple[tuple[str, str], dict[Contender, _Jackknife], dict[Contender, int]]]:
    """For each slice and metric, every contender's mean and its number of lists."""
    day = pl.col("day").rank("dense").fill_null(0) if "day" in totals.columns else pl.lit(0)
    weight = pl.col("weight" if "weight" in totals.columns else "n").cast(pl.Float64)
    totals = totals.with_columns(pl.col("reader_group").rank("dense"), day=day, weight=weight)
    groups, days = (int(totals[column].to_numpy().max()) + 1 for column in ("reader_group", "day"))
    totals = totals.with_columns(cell=pl.col("reader_group").cast(pl.Int64) * days + pl.col("day"))
    for (part, metric), rows in totals.group_by("slice", "metric"):
        means, sizes = {}, {}
        for (model, feature_set), own in rows.group_by("model", "feature_set"):
            cells = own["cell"].to_numpy()
            sums = (np.bincount(cells, own[column].to_numpy(), groups * days) for column in ("total", "weight"))
            means[model, feature_set] = _Jackknife.of_mean(*(each.reshape(groups, days).astype(float) for each in sums))
            sizes[model, feature_set] = int(own["n"].sum())
        yield (part, metric), means, sizes
        if metric == "mse":
            yield (part, "rmse"), {contender: mean.root() for contender, mean in means.items()}, sizes


def _frame(rows: list[tuple[Any, ...]], names: list[str]) -> pl.DataFrame:
    return pl.DataFrame(rows, dict.fromkeys(names, pl.String) | _FIGURES, orient="row").sort(names)
