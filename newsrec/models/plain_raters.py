"""The ratings paper's three models, and any scikit-learn estimator, as predictors of ratings on any scale."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB

from newsrec.models.correction import Floats

PAPER_MODELS = {"linear": LinearRegression(), "logistic": LogisticRegression(), "naive_bayes": GaussianNB()}
MOST_LEVELS = 11


def to_levels(ratings: Floats) -> Floats:
    """Ratings as a classifier sees them: as they are, or on a finer scale the nearest of 11 evenly spaced levels."""
    if len(np.unique(ratings)) <= MOST_LEVELS:
        return ratings
    low, width = ratings.min(), np.ptp(ratings) / (MOST_LEVELS - 1)
    return low + np.round((ratings - low) / width) * width


def most_frequent(ratings: Floats) -> float:
    """The paper's baseline. Of equally frequent ratings, the lowest."""
    levels, counts = np.unique(to_levels(ratings), return_counts=True)
    return levels[counts.argmax()]


def fit_predict(estimator: Any, x: Floats, ratings: Floats, x_test: Floats) -> Floats:
    """A fresh copy's predictions. A classifier predicts its likeliest rating, as in the paper."""
    model = clone(estimator, safe=False)
    if not any(hasattr(model, method) for method in ("predict_proba", "decision_function")):
        model.fit(x, ratings)
        return np.ravel(model.predict(x_test)).astype(np.float64)
    levels, codes = np.unique(to_levels(ratings), return_inverse=True)
    if len(levels) == 1 or not np.ptp(x, axis=0).any():
        return np.full(len(x_test), most_frequent(ratings))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(x, codes)
    return levels[np.ravel(model.predict(x_test)).astype(int)]
