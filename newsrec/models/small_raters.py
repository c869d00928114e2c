"""The ratings paper's three models on a few columns, for a study that fits each about a thousand times.

They predict what scikit-learn's do after a StandardScaler, without its cost for each call.
"""

import numpy as np
from numpy.typing import NDArray

from newsrec.models.correction import Floats


def predict_all(x: Floats, ratings: Floats, levels: Floats, x_test: Floats) -> dict[str, Floats]:
    """Each model's predictions by name. `levels` are the ratings as the classifiers see them."""
    varies = np.ptp(x, axis=0) > 1e-9 * np.abs(x).max(axis=0)
    x, x_test = x[:, varies], x_test[:, varies]
    centre, spread = x.mean(axis=0), x.std(axis=0)
    z, z_test = (x - centre) / spread, (x_test - centre) / spread
    names, codes = np.unique(levels, return_inverse=True)
    slopes = np.linalg.lstsq(z.T @ z, z.T @ ratings, rcond=1e-10)[0]
    return {
        "linear": ratings.mean() + z_test @ slopes,
        "logistic": names[_logistic(z, codes, z_test).argmax(axis=1)],
        "naive_bayes": names[_naive_bayes(z, codes, z_test).argmax(axis=1)],
    }


def _naive_bayes(z: Floats, codes: NDArray[np.intp], z_test: Floats) -> Floats:
    """Gaussian naive Bayes' log score for each level."""
    members = np.eye(codes.max() + 1)[codes].T
    counts = members.sum(axis=1, keepdims=True)
    means = members @ z / counts
    variances = members @ (z - means[codes]) ** 2 / counts + 1e-9
    return np.log(counts.T) - ((z_test[:, None] - means) ** 2 / variances + np.log(variances)).sum(axis=2) / 2


def _logistic(z: Floats, codes: NDArray[np.intp], z_test: Floats) -> Floats:
    """Multinomial logistic regression's score for each level (L2, C = 1), by Newton's method on the distinct rows."""
    _, first, row = np.unique(z @ np.sqrt(np.arange(2, 2 + z.shape[1]) + np.pi), return_index=True, return_inverse=True)
    x, levels = np.vstack([z[first].T, np.ones(len(first))]), codes.max() + 1
    counts = np.bincount(codes * len(first) + row, minlength=levels * len(first)).reshape(levels, -1)
    sizes, diagonal = counts.sum(axis=0), np.arange(levels)
    # Two levels share one weight vector in scikit-learn, which is the same as twice the penalty on two.
    penalty = np.tile([*[2.0 if levels == 2 else 1.0] * z.shape[1], 1e-8], (levels, 1))

    def loss_and_chances(weights: Floats) -> tuple[float, Floats]:
        scores = weights @ x
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        total = odds.sum(axis=0)
        return sizes @ np.log(total) - (counts * scores).sum() + (penalty * weights**2).sum() / 2, odds / total

    weights = np.zeros_like(penalty)
    weights[:, -1] = np.log(counts.sum(axis=1))
    loss, chances = loss_and_chances(weights)
    for _ in range(50):
        gradient = (chances * sizes - counts) @ x.T + penalty * weights
        spread = (chances[:, None] * x).reshape(weights.size, -1)
        hessian = np.diag(penalty.ravel()) - (spread * sizes) @ spread.T
        blocks = (spread @ (x * sizes).T).reshape(levels, len(x), len(x))
        hessian.reshape(weights.shape * 2)[diagonal, :, diagonal] += blocks
        move = np.linalg.solve(hessian, gradient.ravel()).reshape(weights.shape)
        if (move * gradient).sum() < 1e-6:
            break
        while (tried := loss_and_chances(weights - move))[0] > loss:
            move /= 2
        weights, (loss, chances) = weights - move, tried
    return z_test @ weights[:, :-1].T + weights[:, -1]
