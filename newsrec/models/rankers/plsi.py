"""Probabilistic latent semantic indexing (as in Das et al.), which is scikit-learn's NMF under the KL divergence."""

import warnings

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from newsrec.models.reads.base import Floats, FromCrowd, Rows
from newsrec.warehouse.runs import SEED

CLUSTERS = 20
STEPS = 50


class Plsi(FromCrowd):
    """Each reader is a mixture of clusters, and each cluster has its own chance of reading each story."""

    def _prepare(self) -> None:
        nmf = NMF(CLUSTERS, init="random", solver="mu", beta_loss="kullback-leibler", max_iter=STEPS, random_state=SEED)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self._readers = nmf.fit_transform(self.data.crowd.reads)
            if self.data.pooled:
                self._readers = nmf.transform(self.data.reads)
        self._readers[np.diff(self.data.reads.indptr) == 0] = 1  # an unknown reader is in every cluster
        self._stories = nmf.components_.T

    def _score(self, rows: Rows) -> Floats:
        return self._stories @ self._readers[rows].T
