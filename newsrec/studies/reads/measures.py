"""The paper's measures, from where a model ranked the stories that were read.

A threshold on raw scores would mean something else for each model, and would reward knowing who reads a lot. So it
is a place in the reader's ranking: their `top` stories are predicted to be read.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression

from newsrec.models.reads.base import Rows


@dataclass(frozen=True)
class Ranks:
    candidates: Rows  # for each reader, how many stories were ranked
    reader: Rows  # for each read, whose it is
    rank: Rows  # for each read, its place, from 1

    def per_reader(self, values: NDArray[np.generic] | None = None) -> NDArray[np.float64]:
        """Each reader's sum of a value over their reads; by default, how many there are."""
        return np.bincount(self.reader, values, len(self.candidates)).astype(np.float64)


@dataclass(frozen=True)
class Rule:
    """Turns ranks into decisions and probabilities."""

    top: int
    validation_f1: float
    chances: NDArray[np.float64]  # of a read at each rank; never rising


def choose_rule(ranks: Ranks) -> Rule:
    """The threshold with the highest F on these ranks, and their isotonic calibration."""
    longest = ranks.candidates.max()
    hits = np.bincount(ranks.rank - 1, minlength=longest)
    ranked = np.bincount(ranks.candidates - 1)[::-1].cumsum()[::-1]
    f1 = 2 * hits.cumsum() / (ranked.cumsum() + len(ranks.rank))
    chances = isotonic_regression(hits / ranked, weights=ranked, increasing=False).x
    return Rule(int(f1.argmax()) + 1, float(f1.max()), chances)


def reader_totals(ranks: Ranks, rule: Rule) -> pl.DataFrame:
    """A `total` and an `n` for each reader and metric. A metric is sum(total) / sum(n), pooled over readers.

    `mse` is of the calibrated probability, over all candidates. `auc` is a mean over readers with an unread story.
    """
    reads, hits = ranks.per_reader(), ranks.per_reader(ranks.rank <= rule.top)
    predicted = np.minimum(ranks.candidates, rule.top)
    chances = np.pad(rule.chances, (0, ranks.candidates.max()), "edge")
    squared_error = (chances**2).cumsum()[ranks.candidates - 1] + ranks.per_reader(1 - 2 * chances[ranks.rank - 1])
    pairs = reads * (ranks.candidates - reads)
    misordered = ranks.per_reader(ranks.rank) - reads * (reads + 1) / 2
    ratios = {
        "mse": (squared_error, ranks.candidates),
        "precision": (hits, predicted),
        "recall": (hits, reads),
        "f1": (2 * hits, predicted + reads),
        "auc": ((pairs - misordered) / np.maximum(pairs, 1), pairs > 0),
    }
    return pl.concat(
        pl.DataFrame({"metric": metric, "total": total, "n": n.astype(np.float64)}).with_row_index("reader_group")
        for metric, (total, n) in ratios.items()
    )
