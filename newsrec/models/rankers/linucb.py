"""LinUCB with a model for each story (Li, Chu, Langford and Schapire). `features_bandit` keeps its sums up to date."""

from typing import Self

import numpy as np
import polars as pl

from newsrec.models.rankers.base import Ranker, Scores, Training
from newsrec.models.rankers.rules import TUNING_LISTS

ALPHAS = (0.2, 0.0, 0.05, 0.5, 1.0)  # how far an uncertain story is favoured. The first is used without a trial
_AXES = range(3)


class LinUcb(Ranker):
    """Orders by the upper confidence bound of a story's click rate in this context."""

    families = ("bandit",)
    is_default = False

    def __init__(self, alpha: float = ALPHAS[0]) -> None:
        self.alpha = alpha

    def why_not(self, training: Training) -> str | None:
        shown = training.examples.get_column("bandit.xx_00", default=None)
        return None if shown is not None and shown.sum() else "it needs impressions, to learn from stories passed over"

    def fit(self, training: Training) -> Self:
        latest = training.between(training.lists - TUNING_LISTS, training.lists)
        judged = training.judge(latest, {str(alpha): LinUcb(alpha).score(latest) for alpha in ALPHAS})
        self.alpha = max(ALPHAS, key=lambda alpha: judged[str(alpha)].sum())
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        def columns(*names: str) -> Scores:
            return np.column_stack([examples[f"bandit.{name}"].fill_null(0) for name in names]).astype(np.float64)

        x = np.column_stack([np.ones(len(examples)), columns("interest", "chance")])
        xx = columns(*(f"xx_{min(i, j)}{max(i, j)}" for i in _AXES for j in _AXES)).reshape(-1, 3, 3)
        solved = np.linalg.solve(xx + np.eye(3), x[..., None])[..., 0]
        expected = (solved * columns(*(f"xy_{i}" for i in _AXES))).sum(axis=1)
        return expected + self.alpha * np.sqrt(np.abs((solved * x).sum(axis=1)))

    @property
    def tuned(self) -> dict[str, object]:
        return {"alpha": self.alpha}
