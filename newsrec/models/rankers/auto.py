"""`auto` for ranking: boosted trees, unless a trial cannot show that they beat the best simple rule."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from newsrec.models.rankers.base import Ranker, Scores, Training, is_clear_gain
from newsrec.models.rankers.rules import MostRead, newest
from newsrec.warehouse.runs import SEED

if TYPE_CHECKING:
    from sklearn.ensemble import HistGradientBoostingRegressor

FEWEST_LISTS, AMPLE_LISTS = 50, 3000
VALIDATION_SHARE = 0.25
VALIDATION_LISTS, TRIAL_LISTS = 1000, 3000  # at most
TRIAL_TREES = (14, 28, 42)
MOST_TREES = 80
MOST_COLUMNS = 40  # the rest add little, and a family with none of these need not be computed


class Auto(Ranker):
    """The trial fits on earlier training lists and is judged on the latest. The final fit uses them all."""

    families: tuple[str, ...] = ("popularity", "age")  # and, once fitted, those of its columns
    is_learner = True

    def __init__(self) -> None:
        self.most_read = MostRead()
        self.rule: Ranker = self.most_read
        self.booster: HistGradientBoostingRegressor | None = None
        self.columns: list[str] = []
        self.importance: dict[str, float] = {}

    def fit(self, training: Training) -> Self:
        self.most_read.fit(training)
        cut = training.lists - min(round(training.lists * VALIDATION_SHARE), VALIDATION_LISTS)
        validation = training.between(cut, training.lists)
        if validation.is_empty():
            return self
        rules = {"most_read": self.most_read} | ({} if newest().why_not(training) else {"newest": newest()})
        judged = training.judge(validation, {name: rule.score(validation) for name, rule in rules.items()})
        best_rule = (
            "newest" if "newest" in rules and is_clear_gain(judged["newest"], judged["most_read"]) else "most_read"
        )
        self.rule = rules[best_rule]

        # The trial's lists are spread over the whole earlier period, so that it sees counters of every staleness.
        every = -(-cut // TRIAL_LISTS)
        earlier = training.between(0, cut).filter(pl.col("group_id").rle_id() % every == 0)
        columns = _varying(earlier, training.columns)
        if training.lists < FEWEST_LISTS or not columns:
            return self
        trial = _boost(earlier, columns, TRIAL_TREES[-1])
        x = validation.select(columns).to_numpy()
        stages = islice(trial.staged_predict(x), TRIAL_TREES[0] - 1, None, TRIAL_TREES[1] - TRIAL_TREES[0])
        staged = training.judge(validation, dict(zip(map(str, TRIAL_TREES), stages, strict=True)))
        trees = max(TRIAL_TREES, key=lambda trees: staged[str(trees)].sum())
        boosted, ruled = staged[str(trees)], judged[best_rule]
        # With ample lists the final fit knows far more than the trial did, so it gets the benefit of the doubt.
        is_trusted = training.lists >= AMPLE_LISTS and not is_clear_gain(ruled, boosted)
        if is_trusted or is_clear_gain(boosted, ruled):
            self.importance = _importance(trial, columns, validation, training)
            self.columns = _most_used(trial, columns)
            self.families += tuple(column.partition(".")[0] for column in self.columns)
            growth = np.sqrt(training.lists / (cut / every))  # more lists bear more trees
            self.booster = _boost(training.examples, self.columns, min(round(trees * growth), MOST_TREES))
        return self

    def score(self, examples: pl.DataFrame) -> Scores:
        if self.booster is None or examples.is_empty():
            return self.rule.score(examples)
        return self.booster.predict(examples.select(self.columns).cast(pl.Float64).to_numpy(order="c"))

    @property
    def tuned(self) -> dict[str, object]:
        if self.booster is not None:
            return {"choice": "boosting", "trees": self.booster.n_iter_}
        return {"choice": "most_read" if isinstance(self.rule, MostRead) else "newest"} | self.rule.tuned


def _varying(examples: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    varies = examples.select((pl.col(columns).max() > pl.col(columns).min()).fill_null(False))
    return [column for column in columns if varies[column].item()]


def _most_used(trial: "HistGradientBoostingRegressor", columns: list[str]) -> list[str]:
    from newsrec.models.boosting import split_gains

    return [columns[i] for i in np.sort(np.argsort(-split_gains(trial), kind="stable")[:MOST_COLUMNS])]


def _boost(examples: pl.DataFrame, columns: list[str], trees: int) -> "HistGradientBoostingRegressor":
    """Fit on each list's positives and a seeded sample of the rest: a quarter of the list, and at least five."""
    from newsrec.models.boosting import fit_booster

    draw = pl.when(pl.col("label") == 0).then(pl.struct("group_id", "article_id").hash(SEED)).rank("ordinal")
    kept = examples.filter((draw <= (pl.len() // 4).clip(5)).over("group_id").fill_null(True))
    sizes = kept["group_id"].rle().struct["len"].cast(pl.Int64).to_numpy()
    return fit_booster(kept.select(columns).cast(pl.Float64).to_numpy(), kept["label"].to_numpy(), sizes, trees)


def _importance(
    trial: "HistGradientBoostingRegressor", columns: list[str], validation: pl.DataFrame, training: Training
) -> dict[str, float]:
    """The fall in the main metric when a family's columns are shuffled within each list."""
    x, lists = validation.select(columns).to_numpy(), validation["group_id"].rle_id().to_numpy()
    shuffled = x[np.lexsort((np.random.default_rng(SEED).random(len(x)), lists))]
    families = np.array([column.partition(".")[0] for column in columns])
    scores = {str(name): trial.predict(np.where(families == name, shuffled, x)) for name in np.unique(families)}
    judged = training.judge(validation, scores | {"": trial.predict(x)})
    return {name: float((judged[""] - judged[name]).mean()) for name in scores}
