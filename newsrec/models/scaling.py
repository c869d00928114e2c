"""Feature columns of any scale, with gaps and outliers, as even inputs for a model."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, resample
from sklearn.utils.validation import check_is_fitted, validate_data

from newsrec.models.saved import numbers, positions
from newsrec.warehouse.runs import SEED

SAMPLE_ROWS = 20_000
WIDEST = 4  # standard deviations
# Inputs are rounded to this fraction of a standard deviation, so that a feature's last digit cannot steer a fit.
GRAIN = 64
SMALLEST = 1e-30

Array = NDArray[np.floating[Any]]


class Scaling(TransformerMixin, BaseEstimator):
    """Each column is compressed by asinh, which is a logarithm away from zero, and then standardised.

    A gap takes the mean, and a column that often had gaps in training gets a second input that marks them.
    """

    def fit(self, x: ArrayLike, y: object = None) -> Self:
        features = validate_data(self, x, dtype=np.float32, ensure_all_finite="allow-nan")
        if len(features) > SAMPLE_ROWS:
            features = resample(features, replace=False, n_samples=SAMPLE_ROWS, random_state=SEED)
        sample = pl.DataFrame(features, orient="row").cast(pl.Float64).fill_nan(None)
        size = pl.all().abs()
        unit = (size.filter(size > 0).median() * 0.3).round_sig_figs(3).fill_null(1).clip(SMALLEST)
        self.units_ = np.array(sample.select(unit).row(0))
        compressed = sample.select((pl.nth(place) / unit).arcsinh() for place, unit in enumerate(self.units_))
        self.with_gaps_: NDArray[np.integer] = np.flatnonzero(np.isnan(features).mean(axis=0) > 0.01)
        # Rounding hides the order in which threads added up.
        self.centres_ = np.array([round(centre or 0.0, 6) for centre in compressed.mean().row(0)])
        self.spreads_ = np.array([round(spread or 0.0, 6) or 1.0 for spread in compressed.std().row(0)])
        return self

    def transform(self, x: ArrayLike) -> Array:
        check_is_fitted(self)
        x = validate_data(self, x, dtype=np.float32, ensure_all_finite="allow-nan", reset=False)
        units, centres, spreads = np.array([self.units_, self.centres_, self.spreads_], np.float32)
        with np.errstate(over="ignore"):
            values = np.arcsinh(x / units)
            values -= centres
            values *= GRAIN / spreads
        np.rint(values, out=values).clip(-WIDEST * GRAIN, WIDEST * GRAIN, out=values)
        values /= GRAIN
        is_gap = np.isnan(values)
        values[is_gap] = 0
        return np.hstack([values, np.float32(2) * is_gap[:, self.with_gaps_]])

    @property
    def sources(self) -> NDArray[np.intp]:
        """The number of the column behind each input."""
        return np.r_[np.arange(self.n_features_in_), self.with_gaps_]

    def saved(self) -> dict[str, Any]:
        return {name: getattr(self, f"{name}_").tolist() for name in ("units", "centres", "spreads", "with_gaps")}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], columns: int) -> Self:
        """Raises an error unless `saved` is sound for this many columns."""
        scaling = cls()
        scaling.n_features_in_, scaling.with_gaps_ = columns, positions(saved["with_gaps"], columns)
        scaling.units_, scaling.spreads_ = numbers([saved["units"], saved["spreads"]], 2, columns, low=SMALLEST)
        scaling.centres_ = numbers(saved["centres"], columns)
        return scaling

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan, tags.transformer_tags.preserves_dtype = True, ["float32"]
        return tags
