"""The arithmetic of `ListNetwork`'s weights. A stored model scores with this alone, without importing scikit-learn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from newsrec.models.lists import Lists, list_sizes, parts
from newsrec.models.scales import Array

WIDTHS = (48, 24)

# For the stories, the lists, the first bias, the second layer, its bias, and the sum.
Weights = Sequence[Array]


def shapes(inputs: int, widths: tuple[int, int] = WIDTHS) -> list[tuple[int, ...]]:
    first, second = widths
    return [(inputs, first), (inputs, first), (first,), (first, second), (second,), (second, 1)]


def layers(weights: Weights, lists: Lists) -> tuple[Array, Array, Array]:
    """The two hidden layers, and each story's score."""
    for_stories, for_lists, first_bias, onward, second_bias, last = weights
    first = np.maximum(lists.stories @ for_stories + lists.spread(lists.means @ for_lists + first_bias), 0)
    second = np.maximum(first @ onward + second_bias, 0)
    return first, second, (second @ last).ravel()


def softmax(lists: Lists, scores: Array) -> Array:
    odds = np.exp(scores - lists.spread(np.maximum.reduceat(scores, lists.starts)))
    return odds / lists.spread(lists.sums(odds))


def shares(weights: Weights, x: Array, groups: ArrayLike | None) -> Array:
    """Each story's share of its list's clicks or reads."""
    sizes, found = list_sizes(groups, len(x)), np.empty(len(x))
    for rows, some in parts(sizes):
        lists = Lists.of(x[rows], sizes[some])
        # A product's last digits depend on how many rows are multiplied at once.
        found[rows] = softmax(lists, layers(weights, lists)[-1].round(7))
    return found
