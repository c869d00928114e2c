"""Rankers that order stories by one feature, which SQL has already worked out, or by chance."""

from collections.abc import Mapping
from typing import Any, Self

import polars as pl

from newsrec.models.rankers.base import Ranker, Scores, Training
from newsrec.models.saved import require
from newsrec.warehouse.runs import SEED

DECAYS = ("6h", "3h", "12h", "1h", "15m", "3d", "total")  # the first is used when there is nothing to tune on
TUNING_LISTS = 2000


class Rule(Ranker):
    """Orders by `column`. Stories that it cannot tell apart go as `most_read` has them."""

    def __init__(self, column: str, *, needs: str = "", sign: int = 1) -> None:
        self.column, self.needs, self.sign = column, needs, sign
        self.families = (column.partition(".")[0], "popularity")
        self.most_read = MostRead("3d")

    def why_not(self, training: Training) -> str | None:
        values = training.examples.get_column(self.column, default=None)
        return f"it needs {self.needs}" if values is None or values.drop_nulls().n_unique() < 2 else None

    def fit(self, training: Training) -> Self:
        self.most_read.fit(training)
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        values = examples[self.column].cast(pl.Float64).fill_null(0).to_numpy()
        return self.sign * values + 1e-9 * self.most_read.score(examples)

    def saved(self) -> dict[str, Any]:
        return self.tuned | self.most_read.saved()

    def restore(self, saved: Mapping[str, Any]) -> Self:
        self.most_read.restore(saved)
        return self


def newest() -> Rule:
    return Rule("age.hours", needs="data with times", sign=-1)


class SimilarText(Rule):
    is_default = False

    def __init__(self) -> None:
        super().__init__("text.recent", needs="stories with text")


class Transitions(Rule):
    """Orders by how often others read the story next, over the time scale that did best in training."""

    COLUMNS = ("covisitation.transition", "moves.moves_3d", "moves.moves_6h", "moves.moves_1h")

    def __init__(self) -> None:
        super().__init__(self.COLUMNS[0], needs="readers who opened two stories or more")
        self.families += ("moves",)

    def fit(self, training: Training) -> Self:
        choices = {column: Rule(column).fit(training) for column in self.COLUMNS if column in training.examples}
        self.column = _best(choices, training) or self.column
        return super().fit(training)

    @property
    def tuned(self) -> dict[str, object]:
        return {"column": self.column}

    def restore(self, saved: Mapping[str, Any]) -> Self:
        require(saved["column"] in self.COLUMNS, "column")
        self.column = saved["column"]
        return super().restore(saved)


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
        if "decay" not in training.chosen:
            training.chosen["decay"] = _best({decay: MostRead(decay) for decay in DECAYS}, training)
        self.decay = training.chosen["decay"] or self.decay
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        return examples[f"popularity.reads_{self.decay}"].cast(pl.Float64).fill_null(0).to_numpy()

    @property
    def tuned(self) -> dict[str, object]:
        return {"decay": self.decay}

    def restore(self, saved: Mapping[str, Any]) -> Self:
        require(saved["decay"] in DECAYS, "decay")
        self.decay = saved["decay"]
        return self


def _best(choices: Mapping[str, Ranker], training: Training) -> str | None:
    """The one that does best on the latest training lists, if there are any. A tie goes to the first."""
    if not training.lists or len(choices) < 2:
        return None
    latest = training.between(training.lists - TUNING_LISTS, training.lists)
    judged = training.judge(latest, {name: ranker.score(latest) for name, ranker in choices.items()})
    return max(choices, key=lambda name: judged[name].sum())
