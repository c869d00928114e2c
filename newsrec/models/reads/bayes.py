"""Naive Bayes for every reader."""

from dataclasses import dataclass

import numpy as np

from newsrec.models.reads.base import Floats, ReadsModel, Rows, dense_columns


@dataclass
class NaiveBayes(ReadsModel):
    """Multinomial naive Bayes on TF-IDF weights, of read against unread. The score is the log odds of a read."""

    alpha: float = 1.0  # added to every term's weight in both classes

    def _prepare(self) -> None:
        self._totals = self.data.is_training.astype(np.float32) @ self.data.terms

    def _score(self, rows: Rows) -> Floats:
        reads = self.data.reads[rows]
        n_read = reads.sum(axis=1)
        n_unread = np.float32(self.data.is_training.sum()) - n_read
        in_read = dense_columns(reads @ self.data.terms)
        weights = self._log_shares(in_read) - self._log_shares(self._totals[:, None] - in_read)
        weights *= (n_read > 0) & (n_unread > 0)  # with one class there is nothing to tell apart
        return self.data.terms @ weights + np.log(np.maximum(n_read, 0.5) / np.maximum(n_unread, 0.5))

    def _log_shares(self, weights: Floats) -> Floats:
        smoothed = weights + self.alpha
        return np.log(smoothed / smoothed.sum(axis=0, dtype=np.float64).astype(np.float32))
