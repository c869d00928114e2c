"""What the rating model adds to a reader's mean: ridge regression, and extra trees on what ridge leaves."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from newsrec.limits import limits
from newsrec.models.saved import LARGEST, numbers, positions
from newsrec.models.saved_trees import SavedTrees
from newsrec.warehouse.runs import SEED

Floats = NDArray[np.float64]

FOREST_ROWS = 30_000
FOREST_COLUMNS = 32  # the trees see only those that ridge weighs most
PENALTY = 1000.0
RIDGE_SHARE = 0.8  # of its fit that ridge keeps; the trees learn the rest
WIDEST = 5  # standard deviations; a wilder value counts as this


def standardiser() -> Pipeline:
    """Fills gaps with the mean, marks where they were, and scales each column."""
    return make_pipeline(SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler())


@dataclass(frozen=True)
class Correction:
    """What scikit-learn fitted, as arrays that can be stored."""

    with_gaps: NDArray[np.integer]  # the columns that get a second input, which marks their gaps
    centres: Floats
    spreads: Floats
    slopes: Floats
    intercept: float
    kept: NDArray[np.integer]  # the inputs that the trees see, beside ridge's prediction
    forest: Any  # an ExtraTreesRegressor, or SavedTrees

    @classmethod
    def fit(cls, x: Floats, residuals: Floats, trees: int) -> Self:
        steps = standardiser()
        z = steps.fit_transform(x).clip(-WIDEST, WIDEST)
        ridge = Ridge(PENALTY).fit(z, residuals)
        kept = np.argsort(-np.abs(ridge.coef_), kind="stable")[:FOREST_COLUMNS]
        linear = RIDGE_SHARE * ridge.predict(z)
        forest = ExtraTreesRegressor(
            trees, min_samples_leaf=8, max_features=0.16, random_state=SEED, n_jobs=limits.threads
        ).fit(np.column_stack([z[:, kept], linear])[-FOREST_ROWS:], (residuals - linear)[-FOREST_ROWS:])
        forest.set_params(n_jobs=1)  # threads would add up the trees' predictions in any order
        imputer, scaler = steps
        return cls(
            imputer.indicator_.features_, scaler.mean_, scaler.scale_, ridge.coef_, ridge.intercept_, kept, forest
        )

    def predict(self, x: Floats) -> Floats:
        z = (np.hstack([x, np.isnan(x[:, self.with_gaps])]) - self.centres) / self.spreads
        z = np.nan_to_num(z, copy=False).clip(-WIDEST, WIDEST)
        linear = RIDGE_SHARE * (z @ self.slopes + self.intercept)
        return linear + self.forest.predict(np.column_stack([z[:, self.kept], linear]))

    def reliance(self) -> Floats:
        """Each column's share of the ridge's weights, plus its share of the trees' splits."""
        splits = np.bincount(self.kept, self.forest.feature_importances_[:-1], len(self.slopes))
        shares = self.slopes**2 / ((self.slopes**2).sum() or 1) + splits / (splits.sum() or 1)
        return shares[: len(shares) - len(self.with_gaps)]

    def saved(self) -> dict[str, Any]:
        return _plain(replace(self, forest=_plain(SavedTrees.of(self.forest))))

    @classmethod
    def restored(cls, saved: Mapping[str, Any], columns: int) -> Self:
        with_gaps = positions(saved["with_gaps"], columns)
        inputs = columns + len(with_gaps)
        kept = positions(saved["kept"], inputs)
        return cls(
            with_gaps,
            numbers(saved["centres"], inputs),
            numbers(saved["spreads"], inputs, low=1 / LARGEST),
            numbers(saved["slopes"], inputs),
            float(numbers(saved["intercept"])),
            kept,
            SavedTrees.restored(saved["forest"], len(kept) + 1),
        )


def _plain(arrays: object) -> dict[str, Any]:
    return {name: np.asarray(value).tolist() for name, value in vars(arrays).items()}
