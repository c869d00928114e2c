"""Fits a penalised logistic regression for each of many readers at once, on a shared design matrix.

The method is proximal gradient descent with Barzilai-Borwein steps (Wright, Nowak and Figueiredo's SpaRSA).
Each reader has their own step size and stops on their own, but one step for all of them is two sparse products.

Weights are terms x signals x readers. The last term is the intercept, which no penalty touches.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from newsrec.models.reads.base import Floats, dense_columns
from newsrec.models.reads.penalties import Penalty, per_reader

_TOLERANCE = 3e-3  # a fit ends when a full step would move no weight further than this
_MOST_STEPS = 500
_MEMORY = 8  # a step is taken if it does better than the worst of this many before it
_ROUNDING = 1e-4  # the relative error of an objective added up in single precision
_LONGEST_STEP = 100
_CURVATURE_OF_A_READ = 0.05  # a guess, which changes the number of steps and not where they end


def times(matrix: sparse.sparray, stack: Floats) -> Floats:
    """A matrix times the column of every signal and reader."""
    return (matrix @ stack.reshape(len(stack), stack.shape[1] * stack.shape[2])).reshape(-1, *stack.shape[1:])


def with_intercept(terms: sparse.csr_array) -> sparse.csr_array:
    return sparse.hstack([terms, sparse.csr_array(np.ones((terms.shape[0], 1), np.float32))], format="csr")


class Design:
    """The training stories, which all readers' regressions share."""

    def __init__(self, terms: sparse.csr_array) -> None:
        self._stories = with_intercept(terms)
        self._squares = self._stories.power(2)
        self._sums, self._square_sums = self._stories.sum(axis=0), self._squares.sum(axis=0)

    def pose(self, labels: list[sparse.csr_array]) -> tuple[Floats, Floats, Floats]:
        """From each signal's readers x stories: targets, a first guess at the weights, and at the loss's curvature.

        Targets are the design's product with the labels, which is all that the loss needs of them. A reader with
        one class has no finite fit, and is given half a story of the other, spread evenly: a constant model.
        """
        n = max(self._stories.shape[0], 1)
        targets = np.stack([dense_columns(signal @ self._stories) for signal in labels], axis=1)
        rate = np.clip(targets[-1], 0.5, n - 0.5) / n
        has_one_class = (targets[-1] == 0) | (targets[-1] == n)
        targets[:, has_one_class] = self._sums[:, None] * rate[has_one_class]
        weights = np.zeros_like(targets)
        weights[-1] = np.log(rate / (1 - rate))
        curvature = self._square_sums[:, None, None] * (rate * (1 - rate)) + np.float32(1e-6)
        curvature[:-1] += _CURVATURE_OF_A_READ * targets[:-1]
        return targets, weights, curvature

    def loss(self, weights: Floats, targets: Floats) -> tuple[Floats, Floats]:
        """Each reader's negative log-likelihood, and its gradient. The loss is infinite where the odds overflow."""
        odds = times(self._stories, weights)
        total = np.exp(odds, out=odds) + 1
        gradient = times(self._stories.T, np.divide(odds, total, out=odds))
        gradient -= targets
        return np.log(total, out=total).sum(axis=(0, 1)) - per_reader(weights, targets), gradient

    def curvature(self, weights: Floats) -> Floats:
        """The diagonal of the loss's Hessian."""
        odds = np.exp(-np.abs(times(self._stories, weights)))
        return times(self._squares.T, odds / (1 + odds) ** 2)


@dataclass
class _Fits:
    """The fits that are still under way. Readers are the last axis of every array."""

    readers: NDArray[np.int64]
    targets: Floats
    scale: Floats  # the step of each weight, at a step size of 1
    weights: Floats
    gradient: Floats
    step_size: Floats
    objectives: Floats  # the latest, oldest first

    def only(self, keep: NDArray[np.bool_]) -> Self:
        return type(self)(*(values.compress(keep, axis=-1) for values in vars(self).values()))


def minimise(design: Design, labels: list[sparse.csr_array], penalty: Penalty) -> Floats:
    """The weights that minimise each reader's negative log-likelihood plus the penalty."""
    targets, weights, curvature = design.pose(labels)
    loss, gradient = design.loss(weights, targets)
    scale, history = penalty.scale(curvature), np.tile(loss, (_MEMORY, 1))
    fits = _Fits(np.arange(len(loss)), targets, scale, weights.copy(), gradient, np.ones_like(loss), history)
    with np.errstate(all="ignore"):  # a step that overflows is refused
        for i in range(_MOST_STEPS):
            is_done = _step(design, penalty, fits) | (i == _MOST_STEPS - 1)
            if is_done.any():
                weights[..., fits.readers[is_done]] = fits.weights.compress(is_done, axis=-1)
                fits = fits.only(~is_done)
            if is_done.all():
                break
    return weights


def _step(design: Design, penalty: Penalty, fits: _Fits) -> NDArray[np.bool_]:
    """Move every fit one step, or shorten its next one if this did no good. Returns which fits have converged."""
    steps = fits.scale * fits.step_size
    weights = fits.weights - steps * fits.gradient
    cost = penalty.shrink(weights[:-1], steps[:-1])
    loss, gradient = design.loss(weights, fits.targets)
    is_good = loss + cost <= fits.objectives.max(axis=0) * (1 + _ROUNDING)

    move = weights - fits.weights
    secant = per_reader(move, move / fits.scale) / (per_reader(move, gradient) - per_reader(move, fits.gradient))
    is_done = is_good & (np.abs(move, out=move).max(axis=(0, 1)) <= _TOLERANCE * np.minimum(fits.step_size, 1))

    refused = ~is_good
    weights[..., refused], gradient[..., refused] = fits.weights[..., refused], fits.gradient[..., refused]
    fits.weights, fits.gradient = weights, gradient
    fits.step_size = np.where(is_good, np.where(secant > 0, np.minimum(secant, _LONGEST_STEP), 1), fits.step_size / 4)
    fits.objectives = np.where(is_good, np.vstack([fits.objectives[1:], loss + cost]), fits.objectives)
    return is_done
