"""Rankers made from a model of who read what."""

from collections.abc import Callable, Iterator
from typing import Self

import numpy as np
import polars as pl

from newsrec.models.rankers.base import Ranker, Scores, Training
from newsrec.models.reads.base import ReadsModel, places


class PerReader(Ranker):
    """A model of each reader's reads before the cut. A story that it has never heard of comes last."""

    is_fitted_once = True

    def __init__(self, factory: Callable[[], ReadsModel]) -> None:
        self.model = factory()
        self.is_default = self.model.is_default

    def why_not(self, training: Training) -> str | None:
        return self.model.why_not(training.reads())

    def fit(self, training: Training) -> Self:
        self.model.fit(training.reads())
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        user_ids = examples["user_id"].unique().sort()
        rows, columns = places(examples["user_id"], user_ids), self.model.data.story_columns(examples["article_id"])
        scores, first = np.empty(len(examples), np.float32), 0
        for block in self._blocks(user_ids):
            inside = (rows >= first) & (rows < first + len(block))
            scores[inside] = block[rows[inside] - first, columns[inside]]
            first += len(block)
        return scores

    def _blocks(self, user_ids: pl.Series) -> Iterator[Scores]:
        """Scores with one more column, the last, for unknown stories."""
        data = self.model.data
        rows = data.reader_rows(user_ids)
        for first in range(0, len(rows), data.block_size):
            block = self.model.scores(rows[first : first + data.block_size])
            yield np.column_stack([block, block.min(axis=1, initial=0) - 1])
