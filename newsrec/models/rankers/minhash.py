"""MinHash clusters (Das et al.): two readers share one with a chance that grows with the overlap of their reads."""

import numpy as np
from scipy import sparse

from newsrec.models.reads.base import Floats, FromCrowd, Rows, dense_columns
from newsrec.warehouse.runs import SEED

CLUSTERINGS = 20
HASHES = 2  # that must agree for two readers to share a cluster


class MinHash(FromCrowd):
    """The score is how many members of the reader's clusters read the story. Ties go by all readers' reads."""

    def _prepare(self) -> None:
        crowd, random = self.data.crowd.reads, np.random.default_rng(SEED)
        everyone = sparse.vstack([crowd, self.data.reads], format="csr")
        members = sparse.hstack([_clusters(everyone, random) for _ in range(CLUSTERINGS)], format="csr")
        self._crowd, self._readers = members[: crowd.shape[0]], members[crowd.shape[0] :]
        self._overall = crowd.sum(axis=0) / np.float32(crowd.shape[0])

    def _score(self, rows: Rows) -> Floats:
        return dense_columns(self._readers[rows] @ self._crowd.T @ self.data.crowd.reads) + self._overall[:, None]


def _clusters(reads: sparse.csr_array, random: np.random.Generator) -> sparse.csr_array:
    """Readers x clusters. A cluster is named by the first stories read in each of a few shuffles of all stories."""
    readers = np.flatnonzero(np.diff(reads.indptr))
    shuffles = (random.permutation(reads.shape[1]) for _ in range(HASHES))
    firsts = [np.minimum.reduceat(shuffle[reads.indices], reads.indptr[readers]) for shuffle in shuffles]
    names, clusters = np.unique(np.column_stack(firsts), axis=0, return_inverse=True)
    return sparse.csr_array((np.ones(len(readers), np.float32), (readers, clusters)), (reads.shape[0], len(names)))
