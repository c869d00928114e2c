"""What the reads paper's models learn from, and the interface that they share."""

from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from newsrec.limits import limits

Floats = NDArray[np.floating]  # single precision throughout
Rows = NDArray[np.int64]

_CELLS_IN_A_BLOCK = 2**24  # scores that a caller holds at once
_CELLS_IN_A_BATCH = 2**20  # scores that one thread works on at once: few enough to stay in the processor's cache


@dataclass(frozen=True)
class ReadsData:
    """Stories' terms and readers' reads at one moment. The last row of `reads` and `strong` is an unknown reader's."""

    user_ids: pl.Series
    article_ids: pl.Series
    terms: sparse.csr_array  # stories x terms: unit TF-IDF
    is_training: NDArray[np.bool_]  # for each story: could it have been read? Unread ones are the negative examples.
    reads: sparse.csr_array  # readers x stories: 1 for a read of any kind
    strong: sparse.csr_array  # readers x stories: 1 for the stronger signal
    pooled: "ReadsData | None" = None  # if only some of the reads may reach other readers' scores: those

    @property
    def crowd(self) -> "ReadsData":
        """The reads that a model may learn from about readers other than the one that it scores."""
        return self.pooled or self

    @property
    def block_size(self) -> int:
        """How many readers to score at a time."""
        return max(_CELLS_IN_A_BLOCK // max(len(self.article_ids), 1), 1)

    def reader_rows(self, user_ids: pl.Series) -> Rows:
        """The readers' rows; -1 for a reader with no reads."""
        return places(user_ids, self.user_ids)

    def story_columns(self, article_ids: pl.Series) -> Rows:
        """The stories' columns in the scores."""
        return places(article_ids, self.article_ids)


def places(ids: pl.Series, among: pl.Series) -> Rows:
    """Where each id stands in `among`, or -1."""
    numbered = among.to_frame("id").with_row_index()
    found = ids.to_frame("id").join(numbered, "id", "left", maintain_order="left")
    return found["index"].cast(pl.Int64).fill_null(-1).to_numpy()


class ReadsModel(ABC):
    """A model for each reader. `fit` prepares what readers share; a reader's own model is fitted when scored."""

    data: ReadsData
    is_default = True  # as for a ranker

    def why_not(self, data: ReadsData) -> str | None:
        """The reason that the model cannot run on this data, if there is one."""
        return None

    def fit(self, data: ReadsData) -> Self:
        self.data = data
        self._prepare()
        return self

    def scores(self, reader_rows: Rows) -> Floats:
        """Readers x stories, finite, and higher where the reader is more likely to read the story."""
        scores = np.empty((len(reader_rows), len(self.data.article_ids)), np.float32)

        def fill(batch: Rows) -> None:
            scores[batch] = self._score(reader_rows[batch]).T

        if scores.size:
            with ThreadPoolExecutor(limits.threads) as pool:
                list(pool.map(fill, self._batches(reader_rows)))
        return scores

    def _batches(self, reader_rows: Rows) -> list[Rows]:
        """Places in `reader_rows`, cut into batches of similar activity, whose fits take a similar number of steps."""
        size = max(_CELLS_IN_A_BATCH // max(*self.data.terms.shape, 1), 16)
        order = np.argsort(np.diff(self.data.reads.indptr)[reader_rows], kind="stable")
        return [order[start : start + size] for start in range(0, len(order), size)]

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _score(self, rows: Rows) -> Floats:
        """Stories x readers, for one batch of readers."""


class FromCrowd(ReadsModel):
    """A model of who read what, with no text, that is compared only when asked for."""

    is_default = False

    def why_not(self, data: ReadsData) -> str | None:
        return None if data.crowd.reads.nnz else "it needs reads before the cut"


def dense_columns(rows: sparse.csr_array) -> Floats:
    """Sparse rows as dense columns, laid out as a sparse product wants them."""
    return rows.T.toarray(order="C")
