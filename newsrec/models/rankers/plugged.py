"""Any scikit-learn-compatible estimator, a user's or ours, as a ranker."""

from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from newsrec.errors import NewsrecError
from newsrec.limits import one_blas_thread
from newsrec.models.correction import standardiser
from newsrec.models.rankers.base import Ranker, Scores, Training
from newsrec.warehouse.runs import SEED


class Plugged(Ranker):
    """Learns each example's label from `auto`'s features, with gaps filled and columns scaled."""

    is_learner = True

    def __init__(self, name: str, estimator: Any, scaler: Any = None) -> None:
        self.name, self.estimator, self.scaler = name, estimator, standardiser() if scaler is None else scaler

    def why_not(self, training: Training) -> str | None:
        if not training.columns:
            return "it needs a feature to learn from"
        return None if training.examples["label"].n_unique() > 1 else "it needs clicks and non-clicks before the cut"

    def fit(self, training: Training) -> Self:
        self.columns, self.fitted = training.columns, clone(self.estimator, safe=False)
        self.families = tuple(column.partition(".")[0] for column in self.columns)
        x = self.scaler.fit_transform(training.examples.select(self.columns).to_numpy())
        labels, options = (training.examples["label"] > 0).cast(pl.Int64).to_numpy(), {}
        if training.slots:
            # Scaled so that clicks and skips each keep their number.
            weights = (
                training.examples.select(pl.col("weight") / pl.mean("weight").over("label")).to_series().to_numpy()
            )
            if has_fit_parameter(self.fitted, "sample_weight"):
                options["sample_weight"] = weights
            else:
                drawn = np.random.default_rng(SEED).choice(len(x), len(x), p=weights / weights.sum())
                x, labels = x[drawn], labels[drawn]
        with one_blas_thread():
            self.fitted.fit(x, labels, **options)
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        if examples.is_empty():
            return np.empty(0)
        x = self.scaler.transform(examples.select(self.columns).to_numpy())
        if hasattr(self.fitted, "predict_proba"):
            scores = np.asarray(self.fitted.predict_proba(x))[:, -1]
        elif hasattr(self.fitted, "decision_function"):
            scores = np.asarray(self.fitted.decision_function(x))
        else:
            scores = np.asarray(self.fitted.predict(x))
        if scores.shape != (len(x),) or not np.isfinite(scores).all():
            raise NewsrecError(f"The estimator '{self.name}' must give one finite number for each example.")
        return scores
