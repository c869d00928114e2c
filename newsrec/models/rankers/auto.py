"""`auto` for ranking: a small network, unless a trial cannot show that it beats the best simple rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.limits import one_ahead, one_blas_thread
from newsrec.models.layers import Weights, shapes, shares
from newsrec.models.lists import list_sizes
from newsrec.models.rankers.base import Ranker, Scores, Training, is_clear_gain
from newsrec.models.rankers.inputs import Inputs, varying
from newsrec.models.rankers.rules import MostRead, newest
from newsrec.models.saved import numbers, require
from newsrec.models.scales import Array, Scales
from newsrec.tasks.base import Learning
from newsrec.warehouse.runs import SEED

FEWEST_LISTS, AMPLE_LISTS = 50, 3000
VALIDATION_SHARE = 0.25
VALIDATION_LISTS, TRIAL_LISTS = 1000, 3000  # at most
PENALTIES = (150, 400)  # to try on a small log


class Auto(Ranker):
    """The trial fits on earlier training lists and is judged on the latest. The final fit uses them all."""

    families: tuple[str, ...] = ("popularity", "age")  # and, once fitted, those of its columns
    is_learner = True
    measures_importance = True

    def __init__(self) -> None:
        self.most_read = MostRead()
        self.rule: Ranker = self.most_read
        self.learnt: tuple[Inputs, Weights] | None = None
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
        if training.lists < FEWEST_LISTS or not (columns := varying(earlier, training.columns)):
            return self
        inputs, is_ample = Inputs.fit(earlier, columns), training.lists >= AMPLE_LISTS
        x, latest, groups = inputs.of(earlier), inputs.of(validation), validation["group_id"].to_numpy()
        learning = training.learning if is_ample else replace(training.learning, passes=Learning.passes)
        penalties = [learning.penalty] if is_ample else PENALTIES
        trials = {
            str(penalty): _network(x, earlier, replace(learning, penalty=penalty, passes=Learning.passes))
            for penalty in penalties
        }
        del x
        with one_blas_thread():
            scores = {name: shares(trial, latest, groups) for name, trial in trials.items()}
        judged = training.judge(validation, scores)
        best = max(trials, key=lambda name: judged[name].sum())
        # With ample lists the final fit knows far more than the trial did, so it gets the benefit of the doubt.
        if is_clear_gain(judged[best], ruled) or (is_ample and not is_clear_gain(ruled, judged[best])):
            if self.measures_importance:
                with one_blas_thread():
                    mixed = _shuffled(latest, groups, inputs.sources)
                    scores = {family: shares(trials[best], x, groups) for family, x in mixed}
                falls = training.judge(validation, scores).items()
                self.importance = {family: float((judged[best] - values).mean()) for family, values in falls}
            self.penalty = int(best)
            inputs = Inputs.fit(training.examples, varying(training.examples, training.columns))
            final = replace(learning, penalty=self.penalty)
            self._use(inputs, _network(inputs.of(training.examples), training.examples, final))
        return self

    def _use(self, inputs: Inputs, weights: Weights) -> None:
        self.learnt = inputs, weights
        self.families += inputs.families

    def score(self, examples: pl.DataFrame) -> Scores:
        """Each list's examples must stand together, and none may be missing: a story is judged beside the others."""
        if self.learnt is None or examples.is_empty():
            return self.rule.score(examples)
        inputs, weights = self.learnt
        with one_blas_thread():
            return np.concatenate([shares(weights, x, groups) for x, groups in one_ahead(inputs.in_parts(examples))])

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
        saved = self.tuned | self.most_read.tuned
        if self.learnt:
            inputs, weights = self.learnt
            saved |= {"columns": inputs.columns, "scaling": inputs.scales.saved()}
            saved["weights"] = [part.tolist() for part in weights]
        return saved

    def restore(self, saved: Mapping[str, Any]) -> Self:
        require(saved["choice"] in ("most_read", "newest", "network"), "choice")
        self.most_read.restore(saved)
        if saved["choice"] == "newest":
            self.rule = newest()
        elif saved["choice"] == "network":
            self.penalty, columns = int(saved["penalty"]), [*saved["columns"]]
            require(columns, "columns")
            inputs = Inputs(columns, Scales.restored(saved["scaling"], len(columns)))
            parts = zip(saved["weights"], shapes(len(inputs.sources)), strict=True)
            self._use(inputs, [numbers(part, *shape) for part, shape in parts])
        return self


def _network(x: Array, examples: pl.DataFrame, learning: Learning) -> Weights:
    from newsrec.models.network import ListNetwork

    offsets = examples["slot_effect"].log().to_numpy() if "slot_effect" in examples.columns else None
    network = ListNetwork(learning.penalty, passes=learning.passes, weighs_labels=learning.weighs_labels)
    return network.fit(x, examples["label"].to_numpy(), examples["group_id"].to_numpy(), offsets).weights_


def _shuffled(x: Array, groups: NDArray[np.int64], sources: Sequence[str]) -> Iterator[tuple[str, Array]]:
    """For each family, the inputs with its columns shuffled within each list."""
    sizes = list_sizes(groups, len(x))
    mixed = x[np.lexsort((np.random.default_rng(SEED).random(len(x)), np.arange(len(sizes)).repeat(sizes)))]
    families = np.array([column.partition(".")[0] for column in sources])
    for family in np.unique(families):
        yield str(family), np.where(families == family, mixed, x)
