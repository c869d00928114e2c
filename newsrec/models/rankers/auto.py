"""`auto` for ranking: a small network, unless a trial cannot show that it beats the best simple rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import polars as pl

from newsrec.limits import one_ahead, one_blas_thread
from newsrec.models.list_inputs import Lists, Scaling
from newsrec.models.network import Network
from newsrec.models.rankers.base import Ranker, Scores, Training, is_clear_gain
from newsrec.models.rankers.rules import DECAYS, MostRead, newest
from newsrec.models.saved import require
from newsrec.warehouse.runs import SEED

FEWEST_LISTS, AMPLE_LISTS = 50, 3000
VALIDATION_SHARE = 0.25
VALIDATION_LISTS, TRIAL_LISTS = 1000, 3000  # at most
PENALTIES = (150, 400)  # with ample lists, the second is not tried


class Auto(Ranker):
    """The trial fits on earlier training lists and is judged on the latest. The final fit uses them all."""

    families: tuple[str, ...] = ("popularity", "age")  # and, once fitted, those of its columns
    is_learner = True

    def __init__(self) -> None:
        self.most_read = MostRead()
        self.rule: Ranker = self.most_read
        self.learnt: tuple[Scaling, Network] | None = None
        self.penalty = PENALTIES[0]
        self.importance: dict[str, float] = {}

    def fit(self, training: Training) -> Self:
        self.most_read.fit(training)
        cut = training.lists - min(round(training.lists * VALIDATION_SHARE), VALIDATION_LISTS)
        validation = training.between(cut, training.lists)
        if validation.is_empty():
            return self
        rules = {"most_read": self.most_read} | ({} if newest().why_not(training) else {"newest": newest()})
        judged = training.judge(validation, {name: rule.score(validation) for name, rule in rules.items()})
        rule = "newest" if "newest" in rules and is_clear_gain(judged["newest"], judged["most_read"]) else "most_read"
        self.rule, ruled = rules[rule], judged[rule]

        # The trial's lists are spread over the whole earlier period, so that it sees counters of every staleness.
        earlier = training.between(0, cut, every=-(-cut // TRIAL_LISTS))
        if training.lists < FEWEST_LISTS or not (columns := _varying(earlier, training.columns)):
            return self
        scaling = Scaling.fit(earlier, columns)
        lists, latest = (Lists.joined(scaling.lists(examples)) for examples in (earlier, validation))
        is_ample, labels = training.lists >= AMPLE_LISTS, earlier["label"].to_numpy()
        trials = {str(p): Network.fit(lists, labels, p) for p in PENALTIES[: 1 if is_ample else None]}
        judged = training.judge(validation, {name: trial.score(latest) for name, trial in trials.items()})
        best = max(trials, key=lambda name: judged[name].sum())
        # With ample lists the final fit knows far more than the trial did, so it gets the benefit of the doubt.
        if is_clear_gain(judged[best], ruled) or (is_ample and not is_clear_gain(ruled, judged[best])):
            scores = {family: trials[best].score(mixed) for family, mixed in _shuffled(latest, scaling.sources)}
            falls = training.judge(validation, scores).items()
            self.importance = {family: float((judged[best] - values).mean()) for family, values in falls}
            self.penalty = int(best)
            self._learn(training.examples, _varying(training.examples, training.columns))
        return self

    def _learn(self, examples: pl.DataFrame, columns: list[str]) -> None:
        scaling = Scaling.fit(examples, columns)
        lists = Lists.joined(scaling.lists(examples))
        self._use(scaling, Network.fit(lists, examples["label"].to_numpy(), self.penalty))

    def _use(self, scaling: Scaling, network: Network) -> None:
        self.learnt = scaling, network
        self.families += tuple(column.partition(".")[0] for column in scaling.columns)

    def score(self, examples: pl.DataFrame) -> Scores:
        """Each list's examples must stand together, and none may be missing: a story is judged beside the others."""
        if self.learnt is None or examples.is_empty():
            return self.rule.score(examples)
        scaling, network = self.learnt
        with one_blas_thread():
            return np.concatenate([network.score(lists) for lists in one_ahead(scaling.lists(examples))])

    @property
    def tuned(self) -> dict[str, object]:
        if self.learnt:
            return {"choice": "network", "penalty": self.penalty}
        return {"choice": "most_read" if isinstance(self.rule, MostRead) else "newest"} | self.rule.tuned

    @property
    def columns(self) -> list[str]:
        """The features that the network reads."""
        return self.learnt[0].columns if self.learnt else []

    def saved(self) -> dict[str, Any]:
        """What `score` needs, as plain numbers and text."""
        saved = self.tuned | self.most_read.tuned
        if self.learnt:
            saved |= {"scaling": asdict(self.learnt[0]), "weights": [part.tolist() for part in self.learnt[1].weights]}
        return saved

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> Self:
        """Raises an error unless `saved` is a sound model."""
        require(saved["decay"] in DECAYS and saved["choice"] in ("most_read", "newest", "network"), "choices")
        auto = cls()
        auto.most_read.decay = saved["decay"]
        if saved["choice"] == "newest":
            auto.rule = newest()
        elif saved["choice"] == "network":
            auto.penalty, scaling = int(saved["penalty"]), Scaling.restored(saved["scaling"])
            auto._use(scaling, Network.restored(saved["weights"], len(scaling.sources)))
        return auto


def _varying(examples: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    varies = examples.select((pl.col(columns).max() > pl.col(columns).min()).fill_null(False))
    return [column for column in columns if varies[column].item()]


def _shuffled(lists: Lists, sources: Sequence[str]) -> Iterator[tuple[str, Lists]]:
    """For each family, the inputs with its columns shuffled within each list."""
    numbers = np.arange(len(lists.sizes)).repeat(lists.sizes)
    mixed = lists.stories[np.lexsort((np.random.default_rng(SEED).random(len(numbers)), numbers))]
    families = np.array([column.partition(".")[0] for column in sources])
    for family in np.unique(families):
        yield str(family), replace(lists, stories=np.where(families == family, mixed, lists.stories))
