"""Fitting a model for serving, as `compare` fits it for a test."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.batches import training_batch
from newsrec.evaluation.training import check_baseline, learnt_by_default, read_training
from newsrec.families import Family, feature_columns
from newsrec.models.correction import Floats, standardiser
from newsrec.models.plain_raters import PAPER_MODELS, fit_predict
from newsrec.models.rankers.plugged import Plugged
from newsrec.models.rankers.registry import RANKERS, models_of
from newsrec.models.rankers.rules import MostRead
from newsrec.models.raters import MOST_ROWS, fit_auto
from newsrec.serving.model import AUTO, Choice, Model, Rater, name_of
from newsrec.tasks.schedule import Schedule
from newsrec.text import fit_vectors
from newsrec.warehouse.scope import Scope


def fit(scope: Scope, schedule: Schedule | None, choice: Choice, usable: list[Family]) -> Model:
    """On the lists before the scope's cut."""
    name, task = name_of(choice), scope.task
    if isinstance(choice, str):
        known = models_of(task) if task.is_ranking else [AUTO, "most_read", *PAPER_MODELS]
        check_names(f"model for lists from the {task.name} task", [choice], known)
    pipeline.follow(scope, schedule)
    lists, shortlist = pipeline.lists(scope).filter(split="train"), pipeline.shortlist_length(scope)
    if not task.is_ranking:
        return Model(name, task.name, _rater(scope, lists, choice, usable), usable, shortlist)
    check_baseline(usable)
    fit_vectors(scope)
    ranker = RANKERS[choice]() if isinstance(choice, str) else Plugged(name, choice)
    learning = task.learning_at(schedule)
    learnt = learnt_by_default(usable, learning) if ranker.is_learner else []
    read = [family for family in usable if family in learnt or family.name in (*ranker.families, "popularity")]
    training = read_training(scope, training_batch(lists, learning), read, learnt, learning)
    if reason := ranker.why_not(training):
        raise NewsrecError(f"{name} cannot be used: {reason.rstrip('.')}.")
    ranker.fit(training)
    most_read = getattr(ranker, "most_read", None) or MostRead().fit(training)
    return Model(name, task.name, ranker, usable, shortlist, most_read)


def _rater(scope: Scope, lists: pl.DataFrame, choice: Choice, usable: list[Family]) -> Rater | MostRead:
    if choice == "most_read":
        return MostRead()
    pipeline.candidates(scope, lists)
    examples = pipeline.features(scope, [family for family in usable if family.feature_set == "history"])
    columns = feature_columns(examples, usable)
    if choice == AUTO:
        return Rater(fit_auto(examples, columns), columns)
    rows = examples.drop_nulls("label").tail(MOST_ROWS)
    estimator = PAPER_MODELS[choice] if isinstance(choice, str) else choice
    return Rater(_Plain(estimator, rows.select(columns).to_numpy(), rows["label"].to_numpy()), columns)


@dataclass(frozen=True)
class _Plain:
    """One of the ratings paper's models, which `fit_predict` fits as it predicts."""

    estimator: Any
    x: Floats
    ratings: Floats

    def predict(self, x: Floats) -> Floats:
        scaler = standardiser().fit(self.x)
        return fit_predict(self.estimator, scaler.transform(self.x), self.ratings, scaler.transform(x))
