"""Automatic relevance determination on words, for each reader, by scikit-learn's `ARDRegression`."""

import numpy as np
from sklearn.linear_model import ARDRegression

from newsrec.limits import one_blas_thread
from newsrec.models.reads.base import Floats, ReadsData, ReadsModel, Rows
from newsrec.warehouse.runs import SEED

# A fit takes the cube of the number of terms, so it sees only the reader's heaviest, and a sample of other stories.
TERMS, OTHER_STORIES, STEPS = 40, 1000, 10


class Ard(ReadsModel):
    """A regression of read against unread in which each term has a prior of its own, which drops the irrelevant."""

    is_default = False

    def why_not(self, data: ReadsData) -> str | None:
        return None if data.terms.nnz and data.reads.nnz else "it needs stories with text, and reads before the cut"

    def _prepare(self) -> None:
        self._others = np.random.default_rng(SEED).permutation(np.flatnonzero(self.data.is_training))[:OTHER_STORIES]
        self._by_term = self.data.terms.tocsc()

    def scores(self, reader_rows: Rows) -> Floats:
        with one_blas_thread():
            return super().scores(reader_rows)

    def _score(self, rows: Rows) -> Floats:
        return np.column_stack([self._of_reader(self.data.reads[[row]].indices) for row in rows])

    def _of_reader(self, read: Rows) -> Floats:
        weights = self.data.terms[read].sum(axis=0)
        heaviest = np.argsort(-weights, kind="stable")[: min(TERMS, np.count_nonzero(weights))]
        stories = np.union1d(read, self._others)
        if not len(heaviest) or len(stories) == len(read):
            return np.zeros(len(self.data.article_ids))
        terms = self._by_term[:, heaviest]
        model = ARDRegression(max_iter=STEPS).fit(terms[stories].toarray(), np.isin(stories, read))
        return terms @ model.coef_
