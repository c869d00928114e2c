"""A small neural network that orders lists.

A story is seen as its features' differences from its list's means, beside those means. The loss is the
cross-entropy of a softmax within each list, so nothing is spent on how likely a click is overall. scikit-learn's
networks have no such loss.
"""

from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from newsrec.limits import one_blas_thread
from newsrec.models.layers import WIDTHS, layers, shapes, shares, softmax
from newsrec.models.lists import Indices, Lists, list_sizes
from newsrec.models.scales import Array
from newsrec.warehouse.runs import SEED

LISTS_A_STEP = 64
FEWEST_STEPS = 200
WARM_UP_STEPS = 20


class ListNetwork(BaseEstimator):
    """Two rectified layers of these `widths`, and a sum. Inputs should be scaled, as `Scaling` does.

    `groups` names each row's list, whose rows must stand together. Without it, the rows are one list.
    It is trained by AdamW, at a `rate` that falls to nothing over the `passes`. The weight decay is `penalty` over
    the root of the number of lists, and past 4,096 lists falls in proportion. Each list counts the same,
    or with `weighs_labels` as much as the sum of its labels.
    """

    __metadata_request__fit: ClassVar = {"groups": True}
    __metadata_request__predict: ClassVar = {"groups": True}

    weights_: list[Array]

    def __init__(
        self,
        penalty: float = 150,
        *,
        widths: tuple[int, int] = WIDTHS,
        passes: int = 4,
        rate: float = 0.006,
        weighs_labels: bool = False,
        random_state: int | None = SEED,
    ) -> None:
        self.penalty, self.widths, self.passes, self.rate = penalty, widths, passes, rate
        self.weighs_labels, self.random_state = weighs_labels, random_state

    def fit(
        self, x: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, offsets: ArrayLike | None = None
    ) -> Self:
        """`y` is above 0 for a story that was clicked or read. A list with no such story teaches nothing.

        `offsets` are log odds that something else explains, such as the slot. The network learns only the rest.
        """
        inputs, labels = validate_data(self, x, y, dtype=np.float32, order="C", y_numeric=True)
        lists, labels = Lists.of(inputs, list_sizes(groups, len(inputs))), np.maximum(labels, 0.0)
        totals = lists.sums(labels)
        if not len(useful := np.flatnonzero(totals)):
            raise ValueError("No list of the samples has a label above 0, so there is just one class to learn.")
        scale = totals[useful].mean() if self.weighs_labels else lists.spread(np.where(totals, totals, 1))
        targets = (labels / scale).astype(np.float32)
        known = np.zeros_like(targets) if offsets is None else np.asarray(offsets, np.float32)
        with one_blas_thread():
            self._descend(lists, targets, known, useful)
        return self

    def predict(self, x: ArrayLike, groups: ArrayLike | None = None) -> Array:
        """Each story's share of its list's clicks or reads, as the network expects it."""
        check_is_fitted(self)
        return shares(self.weights_, validate_data(self, x, dtype=np.float32, order="C", reset=False), groups)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _descend(self, lists: Lists, targets: Array, offsets: Array, useful: Indices) -> None:
        rng, count = np.random.default_rng(self.random_state), len(useful)
        sizes = shapes(self.n_features_in_, self.widths)
        # Biases, which have one axis, start at 0.
        start = [rng.normal(0, (len(shape) > 1) / np.sqrt(2 * shape[0]), shape).ravel() for shape in sizes]
        flat = np.concatenate(start, dtype=np.float32)
        bounds = pairwise(np.cumsum([0, *map(len, start)]))
        self.weights_ = [flat[low:high].reshape(shape) for (low, high), shape in zip(bounds, sizes, strict=True)]

        size, decay = min(LISTS_A_STEP, count), self.penalty / max(count**0.5, count / 64)
        steps = max(self.passes * count // size, FEWEST_STEPS)
        order = np.concatenate([rng.permutation(useful) for _ in range(steps * size // count + 1)])
        mean, square = np.zeros_like(flat), np.zeros_like(flat)
        for step, chosen in enumerate(order[: steps * size].reshape(steps, size), start=1):
            some, rows = lists.take(chosen)
            gradient = np.concatenate(self.gradients(some, targets[rows], offsets[rows]), axis=None)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            rate = self.rate * min(step / WARM_UP_STEPS, 1) * (1 - step / steps)
            flat -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay * flat)
        self.weights_ = [part.astype(np.float64) for part in self.weights_]

    def gradients(self, lists: Lists, targets: Array, offsets: Array | float = 0) -> list[Array]:
        """Of the lists' mean loss, for each of `weights_`. A list's targets add up to its weight."""
        first, second, scores = layers(self.weights_, lists)
        expected = softmax(lists, scores + offsets) * lists.spread(lists.sums(targets))
        errors = (expected - targets)[:, None] / len(lists.sizes)
        at_second = errors * self.weights_[5].T * (second > 0)
        at_first = at_second @ self.weights_[3].T * (first > 0)
        by_list = lists.sums(at_first)
        return [
            lists.stories.T @ at_first,
            lists.means.T @ by_list,
            by_list.sum(axis=0),
            first.T @ at_second,
            at_second.sum(axis=0),
            second.T @ errors,
        ]
