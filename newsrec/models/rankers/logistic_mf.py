"""Logistic matrix factorisation (Johnson), by the `implicit` package."""

import numpy as np

from newsrec.models.rankers.als import Als, signals
from newsrec.warehouse.runs import SEED


class LogisticMf(Als):
    """A reader who was not in the fit gets the mean reader's scores."""

    is_default = False

    def _prepare(self) -> None:
        from implicit.cpu.lmf import LogisticMatrixFactorization

        crowd = self.data.crowd
        model = LogisticMatrixFactorization(num_threads=1, random_state=SEED)  # threads would race
        model.fit(signals(crowd), show_progress=False)
        readers = model.user_factors
        readers[-1] = readers[:-1].mean(axis=0)
        self._readers = readers[np.append(crowd.reader_rows(self.data.user_ids), -1)]
        self._stories = model.item_factors
