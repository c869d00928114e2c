"""scikit-learn's gradient boosting, trained to order lists.

The loss is the cross-entropy of a softmax within each list. Unlike a classifier's, it spends no trees on how
likely a click is overall, which does not change any list's order.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn._loss.loss import HalfSquaredError
from sklearn.ensemble import HistGradientBoostingRegressor

from newsrec.warehouse.runs import SEED


class _ListSoftmax(HalfSquaredError):
    """Targets add up to 1 in each list. The base class only supplies the identity link."""

    def __init__(self, sizes: NDArray[np.int64]) -> None:
        super().__init__()
        self.constant_hessian = False
        self._sizes, self._starts = sizes, np.cumsum(sizes) - sizes

    def gradient_hessian(
        self, y_true: NDArray[Any], raw_prediction: NDArray[Any], gradient_out: Any, hessian_out: Any, **_: object
    ) -> None:
        weights = np.exp(raw_prediction.ravel())
        share = weights / np.repeat(np.add.reduceat(weights, self._starts), self._sizes)
        gradient_out[:] = (share - y_true).reshape(gradient_out.shape)
        hessian_out[:] = (share * (1 - share) + 1e-6).reshape(hessian_out.shape)


def fit_booster(
    x: NDArray[np.floating], labels: NDArray[np.floating], sizes: NDArray[np.int64], trees: int
) -> HistGradientBoostingRegressor:
    """Fit on lists of consecutive rows, of these sizes. Each list must hold a positive label."""
    targets = labels / np.repeat(np.add.reduceat(labels, np.cumsum(sizes) - sizes), sizes)
    booster = HistGradientBoostingRegressor(
        loss=_ListSoftmax(sizes),
        max_iter=trees,
        learning_rate=0.16,
        max_leaf_nodes=int(np.clip(len(sizes) // 300, 4, 44)),
        min_samples_leaf=int(np.clip(len(sizes) // 20, 10, 50)),
        l2_regularization=20,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=SEED,
    ).fit(x, targets)
    # Prediction needs only the link, and a stored model should hold nothing but scikit-learn's own parts.
    booster.loss, booster._loss = "squared_error", HalfSquaredError()
    return booster


def split_gains(booster: HistGradientBoostingRegressor) -> NDArray[np.float64]:
    """How much of the training loss each column's splits removed."""
    nodes = np.concatenate([tree.nodes for (tree,) in booster._predictors])
    splits = nodes[nodes["is_leaf"] == 0]
    return np.bincount(splits["feature_idx"], splits["gain"], booster.n_features_in_).astype(np.float64)
