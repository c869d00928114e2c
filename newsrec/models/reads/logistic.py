"""The paper's three logistic regressions, for every reader. A score is the log odds of a read."""

from abc import abstractmethod
from dataclasses import dataclass

from scipy import sparse

from newsrec.models.reads.base import Floats, ReadsData, ReadsModel, Rows
from newsrec.models.reads.descent import Design, minimise, with_intercept
from newsrec.models.reads.penalties import Lasso, Penalty, Ridge, Tie


class Logistic(ReadsModel):
    """Logistic regression of read against unread."""

    @property
    def _penalty(self) -> Penalty:
        return Ridge()

    def _signals(self) -> list[sparse.csr_array]:
        return [self.data.reads]

    def _prepare(self) -> None:
        self._design = Design(self.data.terms[self.data.is_training])
        self._stories = with_intercept(self.data.terms)

    def _labels(self, rows: Rows) -> list[sparse.csr_array]:
        return [signal[rows][:, self.data.is_training] for signal in self._signals()]

    def weights(self, rows: Rows) -> Floats:
        """Terms x signals x readers. The last term is the intercept."""
        return minimise(self._design, self._labels(rows), self._penalty)

    def _score(self, rows: Rows) -> Floats:
        return self._stories @ self.weights(rows)[:, 0]


@dataclass
class WithBeta(Logistic):
    """A logistic regression whose penalty has a strength to choose."""

    beta: float = 1.0

    @property
    @abstractmethod
    def _penalty(self) -> Lasso | Tie: ...

    def cp(self, reader_rows: Rows) -> float:
        """Mallows' Cp for a logistic model, deviance + 2 × degrees of freedom, as a mean over the readers."""
        total = 0.0
        for batch in self._batches(reader_rows):
            rows = reader_rows[batch]
            weights = self.weights(rows)
            loss, _ = self._design.loss(weights, self._design.pose(self._labels(rows))[0])
            freedom = self._penalty.freedom(weights[:-1], self._design.curvature(weights)[:-1]) + weights.shape[1]
            total += float(2 * (loss + freedom).sum())
        return total / len(reader_rows)


class L1Logistic(WithBeta):
    """Logistic regression under the lasso."""

    @property
    def _penalty(self) -> Lasso:
        return Lasso(self.beta)


class L2Joint(WithBeta):
    """The paper's "L2": a model of reads and one of the stronger signal, tied together. The read model scores."""

    @property
    def _penalty(self) -> Tie:
        return Tie(self.beta)

    def why_not(self, data: ReadsData) -> str | None:
        if 0 < data.crowd.strong.nnz < data.crowd.reads.nnz:
            return None
        return "it needs two signals, reads and a stronger one such as a click-through, and the training data has one"

    def _signals(self) -> list[sparse.csr_array]:
        return [self.data.reads, self.data.strong]
