"""Feature columns of any scale, with gaps and outliers, as even inputs for a model."""

from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, resample
from sklearn.utils.validation import check_is_fitted, validate_data

from newsrec.models.scales import SMALLEST, Array, Scales
from newsrec.warehouse.runs import SEED

SAMPLE_ROWS = 20_000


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
        units = np.array(sample.select(unit).row(0))
        compressed = sample.select((pl.nth(place) / unit).arcsinh() for place, unit in enumerate(units))
        # Rounding hides the order in which threads added up.
        centres = np.array([round(centre or 0.0, 6) for centre in compressed.mean().row(0)])
        spreads = np.array([round(spread or 0.0, 6) or 1.0 for spread in compressed.std().row(0)])
        self.scales_ = Scales(units, centres, spreads, np.flatnonzero(np.isnan(features).mean(axis=0) > 0.01))
        return self

    def transform(self, x: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.scales_.applied(
            validate_data(self, x, dtype=np.float32, ensure_all_finite="allow-nan", reset=False)
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan, tags.transformer_tags.preserves_dtype = True, ["float32"]
        return tags
