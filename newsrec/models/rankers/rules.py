"""Rankers that order stories by one feature, which SQL has already worked out, or by chance."""

from typing import Self

import polars as pl

from newsrec.models.rankers.base import Ranker, Scores, Training
from newsrec.warehouse.runs import SEED

DECAYS = ("6h", "3h", "12h", "1h", "3d", "total")  # the first is used when there is nothing to tune on
TUNING_LISTS = 2000


class Rule(Ranker):
    """Orders by `column`. Stories that it cannot tell apart go by their recent reads."""

    def __init__(self, column: str, *, needs: str = "", sign: int = 1) -> None:
        self.column, self.needs, self.sign = column, needs, sign
        self.families = (column.partition(".")[0], "popularity")

    def why_not(self, training: Training) -> str | None:
        values = training.examples.get_column(self.column, default=None)
        return f"it needs {self.needs}" if values is None or values.drop_nulls().n_unique() < 2 else None

    def score(self, examples: pl.DataFrame) -> Scores:
        value, reads = (pl.col(name).cast(pl.Float64).fill_null(0) for name in (self.column, "popularity.reads_3d"))
        return examples.select(self.sign * value + 1e-9 * reads).to_series().to_numpy()


def newest() -> Rule:
    return Rule("age.hours", needs="data with times", sign=-1)


class Random(Ranker):
    """Seeded noise: what a model must beat to have learnt anything."""

    def score(self, examples: pl.DataFrame) -> Scores:
        return examples.select(pl.struct("group_id", "article_id").hash(SEED) / 2.0**64).to_series().to_numpy()


class SiteOrder(Ranker):
    """The order in which the site showed the list."""

    def score(self, examples: pl.DataFrame) -> Scores:
        return -examples["slot"].cast(pl.Float64).fill_null(2.0**31).to_numpy()


class MostRead(Ranker):
    """Orders by first reads, with the decay that did best on the latest training lists."""

    families = ("popularity",)

    def __init__(self, decay: str = DECAYS[0]) -> None:
        self.decay = decay

    def fit(self, training: Training) -> Self:
        if training.lists:
            latest = training.between(training.lists - TUNING_LISTS, training.lists)
            judged = training.judge(latest, {decay: MostRead(decay).score(latest) for decay in DECAYS})
            self.decay = max(DECAYS, key=lambda decay: judged[decay].sum())
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        return examples[f"popularity.reads_{self.decay}"].cast(pl.Float64).fill_null(0).to_numpy()

    @property
    def tuned(self) -> dict[str, object]:
        return {"decay": self.decay}
