"""`auto`, fitted on everything known before some moment, and kept in the file until data or views change.

The file may be someone else's, so nothing is pickled. A ranker is stored as JSON, and a rating model with skops,
which builds only the types listed here. Anything else in their place is ignored and fitted anew.
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import polars as pl

from newsrec import models
from newsrec.evaluation.audit import usable_families
from newsrec.evaluation.batches import sized_lists, training_batch
from newsrec.evaluation.features import Family, feature_columns, read_features
from newsrec.evaluation.training import check_baseline, read_training
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Scores
from newsrec.models.rankers.rules import MostRead
from newsrec.progress import log, step
from newsrec.text import fit_vectors
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.install import digest
from newsrec.warehouse.runs import data_version
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import settings_for, utc_now

_TRUSTED = ["newsrec.models.raters.Blend", "numpy.dtype", "sklearn.tree._tree.Tree"]


@dataclass
class Model:
    families: list[Family]  # those that it reads
    auto: Any  # an Auto, or a Blend for ratings

    @classmethod
    def of(cls, auto: Any, usable: list[Family]) -> Self:
        if isinstance(auto, Auto):
            return cls([family for family in usable if family.name in auto.families], auto)
        return cls(_before_reading(usable), auto)

    @property
    def most_read(self) -> MostRead:
        """For unknown readers."""
        return self.auto.most_read if isinstance(self.auto, Auto) else MostRead()

    def score(self, examples: pl.DataFrame) -> Scores:
        if isinstance(self.auto, Auto):
            return self.auto.score(examples)
        return self.auto.predict(examples.select(feature_columns(examples, self.families)).to_numpy())


def end_of_data(db: Connection, before: datetime = datetime.max) -> datetime | None:
    """The first whole minute by which the outcome of everything that happened `before` some time is known."""
    last = db.value("select max(due_at) from logged_facts where kind != 'shown' and occurred_at < $1", before)
    return last and next_minute(last)


def next_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0) + timedelta(minutes=1)


def train_until(scope: Scope, task: str, cut: datetime, replay: str = "live") -> None:
    """Make everything before `cut` the scope's training period."""
    first_at = scope.value("select first_at from task_periods where task = $1", task) or cut
    is_temporal = scope.value("select last_at is not null from data_period")
    scope.configure(**vars(settings_for(task, first_at, cut, replay, is_temporal=is_temporal)))


def current_model(warehouse: Connection, scope: Scope) -> Model:
    """The stored model for the scope's settings, fitted first if it is missing or out of date."""
    usable, notes = usable_families(warehouse, scope)
    for note in notes:
        log.info("Note: %s", note)
    fingerprint = digest(
        data_version(warehouse),
        str(scope.rows("from settings")),
        *(family.name for family in usable),
        *(view.version for _, view in sorted(scope.views.items())),
        *map(version, ("duckdb", "scikit-learn")),
        *(file.read_text(encoding="utf-8") for file in sorted(Path(models.__file__).parent.rglob("*.py"))),
    )
    if stored := warehouse.value("select model from stored_models where fingerprint = $1", fingerprint):
        try:
            return Model.of(_from_bytes(stored, scope.task), usable)
        except Exception as error:  # whatever is wrong with the bytes, the cure is the same
            log.info("Note: the stored model is not one that newsrec can use (%s).", type(error).__name__)
    with step("Fitting auto", "it is stored for next time"):
        auto = _fit(scope, usable)
    row = {"task": scope.task, "fingerprint": fingerprint, "fitted_at": utc_now()}
    with warehouse.transaction():
        warehouse.execute("delete from stored_models where task = $1", scope.task)
        warehouse.append("stored_models", pl.DataFrame([row | {"model": _to_bytes(auto)}]))
    return Model.of(auto, usable)


def _to_bytes(auto: Any) -> bytes:
    if isinstance(auto, Auto):
        return json.dumps(auto.saved()).encode()
    import skops.io

    return skops.io.dumps(auto)


def _from_bytes(stored: bytes, task: str) -> Any:
    if task != "rating":
        return Auto.restored(json.loads(stored))
    import skops.io

    from newsrec.models.raters import Blend

    if not isinstance(auto := skops.io.loads(stored, trusted=_TRUSTED), Blend):
        raise TypeError(type(auto))
    return auto


def _before_reading(usable: list[Family]) -> list[Family]:
    return [family for family in usable if family.feature_set == "history"]


def _fit(scope: Scope, usable: list[Family]) -> Any:
    lists = sized_lists(scope).filter(split="train")
    if scope.task == "rating":
        from newsrec.models.raters import fit_auto

        scope.replace("lists", lists.drop("size"))
        examples = read_features(scope, _before_reading(usable))
        return fit_auto(examples, feature_columns(examples, usable))
    check_baseline(usable)
    fit_vectors(scope)
    return Auto().fit(read_training(scope, training_batch(lists, scope.task), usable, usable))
