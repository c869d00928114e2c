"""A small neural network that orders lists.

A story is seen as its features' differences from its list's means, beside those means. The loss is the
cross-entropy of a softmax within each list, so nothing is spent on how likely a click is overall. scikit-learn's
networks have no such loss.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from newsrec.limits import one_blas_thread
from newsrec.models.list_inputs import Array, Lists
from newsrec.models.saved import numbers
from newsrec.warehouse.runs import SEED

WIDTHS = (48, 24)
LISTS_A_STEP = 64
PASSES, FEWEST_STEPS = 4, 200
RATE = 0.006
WARM_UP_STEPS = 20


@dataclass
class Network:
    """Two rectified layers and a sum."""

    weights: list[Array]  # for the stories, the lists, the first bias, the second layer, its bias, and the sum

    @classmethod
    def fit(cls, lists: Lists, labels: Array, penalty: float) -> Self:
        """AdamW, at a rate that falls to nothing. Each list must hold a positive label.

        The weight decay is `penalty` over the root of the number of lists, and past 4,096 lists falls in proportion.
        """
        rng, count = np.random.default_rng(SEED), len(lists.sizes)
        shapes = _shapes(lists.stories.shape[1])
        # Biases, which have one axis, start at 0.
        start = [rng.normal(0, (len(shape) > 1) / np.sqrt(2 * shape[0]), shape).ravel() for shape in shapes]
        flat = np.concatenate(start, dtype=np.float32)
        parts = pairwise(np.cumsum([0, *map(len, start)]))
        network = cls([flat[low:high].reshape(shape) for (low, high), shape in zip(parts, shapes, strict=True)])

        targets = (labels / lists.spread(lists.sums(labels))).astype(np.float32)
        size, decay = min(LISTS_A_STEP, count), penalty / max(count**0.5, count / 64)
        steps = max(PASSES * count // size, FEWEST_STEPS)
        order = np.concatenate([rng.permutation(count) for _ in range(steps * size // count + 1)])
        mean, square = np.zeros_like(flat), np.zeros_like(flat)
        with one_blas_thread():
            for step, chosen in enumerate(order[: steps * size].reshape(steps, size), start=1):
                some, rows = lists.take(chosen)
                gradient = np.concatenate(network.gradients(some, targets[rows]), axis=None)
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                rate = RATE * min(step / WARM_UP_STEPS, 1) * (1 - step / steps)
                flat -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay * flat)
        return cls([part.astype(np.float64) for part in network.weights])

    @classmethod
    def restored(cls, weights: Sequence[object], inputs: int) -> Self:
        return cls([numbers(part, *shape) for part, shape in zip(weights, _shapes(inputs), strict=True)])

    def score(self, lists: Lists) -> Array:
        """Each story's share of its list's clicks or reads, as the network expects it."""
        # A product's last digits depend on how many rows are multiplied at once.
        return _shares(lists, self._layers(lists)[-1].round(7))

    def gradients(self, lists: Lists, targets: Array) -> list[Array]:
        """Of the lists' mean loss, for each of `weights`. The targets add up to 1 in each list."""
        first, second, scores = self._layers(lists)
        errors = (_shares(lists, scores) - targets)[:, None] / len(lists.sizes)
        at_second = errors * self.weights[5].T * (second > 0)
        at_first = at_second @ self.weights[3].T * (first > 0)
        by_list = lists.sums(at_first)
        return [
            lists.stories.T @ at_first,
            lists.means.T @ by_list,
            by_list.sum(axis=0),
            first.T @ at_second,
            at_second.sum(axis=0),
            second.T @ errors,
        ]

    def _layers(self, lists: Lists) -> tuple[Array, Array, Array]:
        for_stories, for_lists, first_bias, onward, second_bias, last = self.weights
        first = np.maximum(lists.stories @ for_stories + lists.spread(lists.means @ for_lists + first_bias), 0)
        second = np.maximum(first @ onward + second_bias, 0)
        return first, second, (second @ last).ravel()


def _shapes(inputs: int) -> list[tuple[int, ...]]:
    first, second = WIDTHS
    return [(inputs, first), (inputs, first), (first,), (first, second), (second,), (second, 1)]


def _shares(lists: Lists, scores: Array) -> Array:
    odds = np.exp(scores - lists.spread(np.maximum.reduceat(scores, lists.starts)))
    return odds / lists.spread(lists.sums(odds))
