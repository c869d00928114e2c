"""`auto` for ratings: the reader's mean, corrected by ridge regression and then by extra trees."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from newsrec.models.correction import Correction, Floats
from newsrec.models.saved import numbers, positions

READER_MEAN = "past.reader_mean"
MOST_ROWS = 200_000  # models learn from at most this many of the latest ratings
TREES = 80
VALIDATION_SHARE = 0.3
FEWEST_TO_VALIDATE = 60
FEWEST_TO_TRUST = 2_000  # from here on, half of the correction is applied whatever the trial says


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
            self.correction_ = Correction.fit(x, residuals, TREES)
        return self

    def predict(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, np.float64)
        correction = self.weight_ * self.correction_.predict(x) if self.weight_ and len(x) else 0
        return (self._start(x) + correction).clip(*self.range_)

    def reliance(self) -> Floats:
        """A quick guide to which columns matter most: their shares of the ridge's weights and of the trees' splits."""
        shares = self.correction_.reliance() if self.weight_ else np.zeros(self.n_features_in_)
        if self.anchor is not None:
            shares[self.anchor] += self.trust_
        return shares

    def saved(self) -> dict[str, Any]:
        """What `predict` needs, as plain numbers."""
        saved = {"anchor": self.anchor, "start": [self.mean_, self.trust_, *self.range_], "weight": self.weight_}
        return saved | {"correction": self.correction_.saved() if self.weight_ else None}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], columns: int) -> Self:
        """Raises an error unless `saved` is a sound model of this many columns."""
        blend = cls(None if saved["anchor"] is None else int(positions([saved["anchor"]], columns)[0]))
        blend.mean_, blend.trust_, lowest, highest = numbers(saved["start"], 4)
        blend.n_features_in_, blend.range_, blend.weight_ = columns, (lowest, highest), float(numbers(saved["weight"]))
        if blend.weight_:
            blend.correction_ = Correction.restored(saved["correction"], columns)
        return blend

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
        correction = Correction.fit(x[:cut], residuals[:cut], TREES // 4).predict(x[cut:])
        agreement = correction * residuals[cut:]
        total, noise = agreement.sum(), len(agreement) * agreement.var()
        return min((total - noise / total) / (correction @ correction), 1.0) if total > np.sqrt(noise) else 0.0


def fit_auto(frame: pl.DataFrame, columns: Sequence[str], weight: float | None = None) -> Blend:
    """Fit on the labelled rows of a `read_features` frame. The model's `predict` takes those columns as an array."""
    rows = frame.drop_nulls("label").tail(MOST_ROWS)
    anchor = columns.index(READER_MEAN) if READER_MEAN in columns else None
    return Blend(anchor, weight).fit(rows.select(columns).to_numpy(), rows["label"].to_numpy())
