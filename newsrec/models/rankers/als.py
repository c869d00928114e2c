"""Matrix factorisation for implicit feedback (Hu, Koren and Volinsky), by the `implicit` package."""

from importlib.util import find_spec

from scipy import sparse
from threadpoolctl import threadpool_limits

from newsrec.limits import limits
from newsrec.models.reads.base import Floats, ReadsData, ReadsModel, Rows
from newsrec.warehouse.runs import SEED


class Als(ReadsModel):
    """A stronger signal counts as a second read."""

    def why_not(self, data: ReadsData) -> str | None:
        if find_spec("implicit") is None:
            return "it needs the `implicit` package, which comes with the `als` extra"
        return None if data.crowd.reads.nnz else "it needs reads before the cut"

    def _prepare(self) -> None:
        from implicit.cpu.als import AlternatingLeastSquares

        with threadpool_limits(1, "blas"):  # implicit runs its own threads
            als = AlternatingLeastSquares(
                64, 0.05, alpha=10, iterations=10, num_threads=limits.threads, random_state=SEED
            )
            als.fit(signals(self.data.crowd), show_progress=False)
            self._readers, self._stories = als.user_factors, als.item_factors
            if self.data.pooled:
                self._readers = als.recalculate_user(range(self.data.reads.shape[0]), signals(self.data))

    def _score(self, rows: Rows) -> Floats:
        return self._stories @ self._readers[rows].T


def signals(data: ReadsData) -> sparse.csr_matrix:
    return sparse.csr_matrix(data.reads + data.strong)
