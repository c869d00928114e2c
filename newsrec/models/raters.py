"""`auto` for ratings: the reader's mean, corrected by ridge regression and then by extra trees."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from newsrec.limits import limits
from newsrec.warehouse.runs import SEED

Floats = NDArray[np.float64]

READER_MEAN = "past.reader_mean"
MOST_ROWS = 200_000  # models learn from at most this many of the latest ratings
FOREST_ROWS = 30_000
FOREST_COLUMNS = 32  # the trees see only those that ridge weighs most
TREES = 80
VALIDATION_SHARE = 0.3
FEWEST_TO_VALIDATE = 60
FEWEST_TO_TRUST = 2_000  # from here on, half of the correction is applied whatever the trial says
PENALTY = 1000.0
RIDGE_SHARE = 0.8  # of its fit that ridge keeps; the trees learn the rest
WIDEST = 5  # standard deviations; a wilder value counts as this


def standardiser() -> Pipeline:
    """Fills gaps with the mean, marks where they were, and scales each column."""
    return make_pipeline(SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler())


class Blend(RegressorMixin, BaseEstimator):
    """Rows must be in time order: a trial on the latest of them decides how much of the correction is applied.

    `anchor` is the column that holds the reader's mean, if any. On a small log, a correction that the trial cannot
    tell from noise gets little or no weight, which leaves the reader's mean, shrunk towards everyone's.
    A given `weight` skips the trial.
    """

    def __init__(self, anchor: int | None = None, weight: float | None = None) -> None:
        self.anchor, self.weight = anchor, weight

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
        self.n_features_in_, self.mean_, self.range_ = x.shape[1], y.mean(), (y.min(), y.max())
        lead = self._lead(x)
        self.trust_ = np.clip(lead @ (y - self.mean_) / (lead @ lead), 0, 1) if lead.any() else 0.0
        residuals = y - self._start(x)
        least = 0.5 if len(x) >= FEWEST_TO_TRUST else 0.0
        self.weight_ = max(self._trial(x, residuals), least) if self.weight is None else self.weight
        if self.weight_:
            self._fit_correction(x, residuals, TREES)
        return self

    def predict(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, np.float64)
        correction = self.weight_ * self._correction(x) if self.weight_ and len(x) else 0
        return (self._start(x) + correction).clip(*self.range_)

    def reliance(self) -> Floats:
        """A quick guide to which columns matter most: their shares of the ridge's weights and of the trees' splits."""
        shares = np.zeros(self.n_features_in_)
        if self.weight_:
            splits = np.bincount(self.kept_, self.forest_.feature_importances_[:-1], len(shares))
            for part in (self.ridge_.coef_**2, splits):
                shares += part[: len(shares)] / (part.sum() or 1)
        if self.anchor is not None:
            shares[self.anchor] += self.trust_
        return shares

    def _lead(self, x: Floats) -> Floats:
        """How far each reader's mean lies above everyone's."""
        return np.zeros(len(x)) if self.anchor is None else np.nan_to_num(x[:, self.anchor] - self.mean_)

    def _start(self, x: Floats) -> Floats:
        return self.mean_ + self.trust_ * self._lead(x)

    def _trial(self, x: Floats, residuals: Floats) -> float:
        """The share of the correction, from 0 to 1, that best fits the latest rows, shrunk by how noisy that is."""
        if len(x) < FEWEST_TO_VALIDATE:
            return 0.0
        cut = round(len(x) * (1 - VALIDATION_SHARE))
        self._fit_correction(x[:cut], residuals[:cut], TREES // 4)
        correction = self._correction(x[cut:])
        agreement = correction * residuals[cut:]
        total, noise = agreement.sum(), len(agreement) * agreement.var()
        return min((total - noise / total) / (correction @ correction), 1.0) if total > np.sqrt(noise) else 0.0

    def _fit_correction(self, x: Floats, residuals: Floats, trees: int) -> None:
        self.standardiser_ = standardiser()
        z = self.standardiser_.fit_transform(x).clip(-WIDEST, WIDEST)
        self.ridge_ = Ridge(PENALTY).fit(z, residuals)
        self.kept_ = np.argsort(-np.abs(self.ridge_.coef_), kind="stable")[:FOREST_COLUMNS]
        linear = RIDGE_SHARE * self.ridge_.predict(z)
        forest = ExtraTreesRegressor(
            trees, min_samples_leaf=8, max_features=0.16, random_state=SEED, n_jobs=limits.threads
        ).fit(np.column_stack([z[:, self.kept_], linear])[-FOREST_ROWS:], (residuals - linear)[-FOREST_ROWS:])
        self.forest_ = forest.set_params(n_jobs=1)  # threads would add up the trees' predictions in any order

    def _correction(self, x: Floats) -> Floats:
        z = self.standardiser_.transform(x).clip(-WIDEST, WIDEST)
        linear = RIDGE_SHARE * self.ridge_.predict(z)
        return linear + self.forest_.predict(np.column_stack([z[:, self.kept_], linear]))


def fit_auto(frame: pl.DataFrame, columns: Sequence[str], weight: float | None = None) -> Blend:
    """Fit on the labelled rows of a `read_features` frame. The model's `predict` takes those columns as an array."""
    rows = frame.drop_nulls("label").tail(MOST_ROWS)
    anchor = columns.index(READER_MEAN) if READER_MEAN in columns else None
    return Blend(anchor, weight).fit(rows.select(columns).to_numpy(), rows["label"].to_numpy())
