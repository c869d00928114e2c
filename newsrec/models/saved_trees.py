"""A fitted forest as plain arrays.

scikit-learn can only pickle its trees, and follows their node numbers unchecked, so a damaged one crashes the process.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from newsrec.models.saved import numbers, positions, require

ROWS_AT_ONCE = 1000
DEEPEST = 500


@dataclass(frozen=True)
class SavedTrees:
    """The nodes of all the trees, one tree after another."""

    roots: NDArray[np.int32]
    lefts: NDArray[np.int32]  # where a row goes if it is at or under the node's value; 0 at a leaf
    rights: NDArray[np.int32]
    columns: NDArray[np.int32]
    values: NDArray[np.float64]  # a split's threshold, or a leaf's prediction

    @classmethod
    def of(cls, forest: Any) -> Self:
        trees = [estimator.tree_ for estimator in forest.estimators_]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        splits, leaves = [], []
        for root, tree in zip(roots, trees, strict=True):
            is_split = tree.children_left > 0
            splits.append(np.array([root + tree.children_left, root + tree.children_right, tree.feature]) * is_split)
            leaves.append(np.where(is_split, tree.threshold, tree.value.ravel()))
        lefts, rights, columns = np.hstack(splits).astype(np.int32)
        return cls(roots.astype(np.int32), lefts, rights, columns, np.concatenate(leaves))

    @classmethod
    def restored(cls, saved: Mapping[str, Any], inputs: int) -> Self:
        """Raises ValueError unless these are separate trees of a sane depth, on this many input columns."""
        size = len(saved["values"])
        roots, lefts, rights = (positions(saved[name], size) for name in ("roots", "lefts", "rights"))
        trees = cls(roots, lefts, rights, positions(saved["columns"], inputs), numbers(saved["values"], size))
        require(len(roots) and len(lefts) == len(rights) == len(trees.columns) == size, "trees")
        # No node is reached twice, so no path goes round in a circle.
        require(np.bincount(np.r_[roots, lefts[lefts > 0], rights[lefts > 0]]).max() == 1, "trees")
        level = roots
        for _ in range(DEEPEST):
            level = level[lefts[level] > 0]
            level = np.r_[lefts[level], rights[level]]
        require(not len(level), "trees")
        return trees

    def predict(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The mean of the trees' predictions. Inputs are compared in single precision, as scikit-learn fitted them."""
        parts = np.split(x.astype(np.float32), range(ROWS_AT_ONCE, len(x), ROWS_AT_ONCE))
        return np.concatenate([self.values[self._leaves(part)].mean(axis=1) for part in parts])

    def _leaves(self, x: NDArray[np.float32]) -> NDArray[np.int32]:
        """Rows x trees."""
        nodes = np.tile(self.roots, len(x))
        starts = np.arange(len(x)).repeat(len(self.roots)) * x.shape[1]
        moving = np.flatnonzero(self.lefts.take(nodes))
        while len(moving):
            at = nodes.take(moving)
            goes_left = x.take(starts.take(moving) + self.columns.take(at)) <= self.values.take(at)
            nodes[moving] = at = np.where(goes_left, self.lefts.take(at), self.rights.take(at))
            moving = moving[self.lefts.take(at) > 0]
        return nodes.reshape(len(x), len(self.roots))
