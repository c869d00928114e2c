"""Ordinal logistic regression, with which Parra et al. map implicit feedback to ratings."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression

from newsrec.models.correction import Floats
from newsrec.models.plain_raters import to_levels


class Ordinal(RegressorMixin, BaseEstimator):
    """One logistic regression answers "is the rating above this level?" for every level, with the same slopes and an
    intercept for each. The prediction is the expected rating."""

    def fit(self, x: Floats, y: Floats) -> Self:
        ratings = to_levels(y)
        self.levels_ = np.unique(ratings)
        if len(self.levels_) > 1:
            is_above = ratings > self.levels_[:-1, None]
            self.model_ = LogisticRegression(solver="newton-cholesky").fit(self._for_each_level(x), is_above.ravel())
        return self

    def predict(self, x: Floats) -> Floats:
        if len(self.levels_) == 1:
            return np.full(len(x), self.levels_[0])
        above = self.model_.predict_proba(self._for_each_level(x))[:, 1].reshape(-1, len(x))
        return self.levels_[0] + np.diff(self.levels_) @ above

    def _for_each_level(self, x: Floats) -> Floats:
        levels = len(self.levels_) - 1
        return np.hstack([np.tile(x, (levels, 1)), np.eye(levels).repeat(len(x), axis=0)])
