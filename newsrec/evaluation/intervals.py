"""95% intervals, from a bootstrap over readers. Every model gets the same draws, so differences are paired."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.limits import one_blas_thread
from newsrec.warehouse.runs import SEED

DRAWS = 1000
# Readers are resampled in at most this many random groups, which bounds the work and keeps each reader whole.
READER_GROUPS = 4096

Contender = tuple[str, str]  # model, feature set
KEY = ["model", "feature_set", "slice", "metric"]


def bootstrap(totals: pl.DataFrame, pairs: Iterable[tuple[Contender, Contender]]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows for `metrics` and `metric_differences`, from each reader group's `total` and `n` under every KEY.

    `rmse` is added wherever there is `mse`. With a single reader there is nothing to resample: no interval.
    """
    totals = totals.sort(*KEY, "reader_group")
    group = totals["reader_group"].rank("dense").to_numpy() - 1
    series = totals.select(pl.struct(KEY).rle_id()).to_series().to_numpy()
    keys = totals.select(KEY).unique(maintain_order=True).rows()
    groups = int(group.max()) + 1
    sums, counts = np.zeros((2, len(keys), groups))
    np.add.at(sums, (series, group), totals["total"].to_numpy())
    np.add.at(counts, (series, group), totals["n"].to_numpy())

    # The first column of weights is the data as it is.
    draws = np.random.default_rng(SEED).multinomial(groups, np.full(groups, 1 / groups), DRAWS)
    weights = np.vstack([np.ones(groups), draws]).T
    with np.errstate(invalid="ignore"), one_blas_thread():
        means = dict(zip(keys, (sums @ weights) / (counts @ weights), strict=True))
    sizes = {key: (int(row.sum()), int(np.count_nonzero(row))) for key, row in zip(keys, counts, strict=True)}
    for key in [key for key in keys if key[3] == "mse"]:
        means[*key[:3], "rmse"], sizes[*key[:3], "rmse"] = np.sqrt(means[key]), sizes[key]

    metrics = [(*key, *_interval(values, *sizes[key])) for key, values in means.items()]
    differences = [
        (*key, *versus, *_interval(values - means[*versus, *key[2:]], *sizes[key]))
        for contender, versus in dict.fromkeys(pairs)
        for key, values in means.items()
        if key[:2] == contender != versus and (*versus, *key[2:]) in means
    ]
    figures = {"value": pl.Float64, "low": pl.Float64, "high": pl.Float64, "n": pl.Int64}
    return (
        pl.DataFrame(metrics, dict.fromkeys(KEY, pl.String) | figures, orient="row"),
        pl.DataFrame(
            differences, dict.fromkeys([*KEY, "versus_model", "versus_feature_set"], pl.String) | figures, orient="row"
        ),
    )


def _interval(values: NDArray[np.float64], n: int, readers: int) -> tuple[float, float | None, float | None, int]:
    if readers < 2:
        return values[0], None, None, n
    ordered = np.sort(values[1:][~np.isnan(values[1:])])
    tail = round(0.025 * len(ordered))
    return values[0], min(ordered[tail], values[0]), max(ordered[-1 - tail], values[0]), n
