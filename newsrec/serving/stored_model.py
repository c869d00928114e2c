"""`auto`, fitted on everything known before some moment, and kept in the file until data or views change.

The file may be someone else's, so a model is stored as JSON, and every number is checked as it is read back.
The fingerprint covers the model's own bytes too. Whatever fails either check is fitted anew.
"""

import hashlib
import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import polars as pl

from newsrec import models, pipeline
from newsrec.evaluation.audit import usable_families
from newsrec.evaluation.batches import training_batch
from newsrec.evaluation.training import check_baseline, read_training
from newsrec.families import Family, feature_columns
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Scores
from newsrec.models.rankers.rules import MostRead
from newsrec.models.saved import require
from newsrec.progress import log, step
from newsrec.tasks import Task
from newsrec.text import fit_vectors
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.install import digest
from newsrec.warehouse.runs import data_version
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import settings_for, utc_now

_FEATURES = """
    select substr(table_name, length('features_') + 1) || '.' || column_name from duckdb_columns()
    where database_name = current_database() and schema_name = 'main' and list_contains($1, table_name)
        and column_name != 'example_id'
"""


@dataclass
class Model:
    families: list[Family]  # those that it reads
    auto: Any  # an Auto, or a Blend for ratings
    columns: list[str]  # the features that it has learnt from

    @classmethod
    def restored(cls, stored: bytes, task: Task, usable: list[Family]) -> Self:
        """Raises an error unless the bytes are a sound model for this task."""
        saved = json.loads(stored)
        if not task.is_ranking:
            from newsrec.models.raters import Blend

            return cls(_before_reading(usable), Blend.restored(saved, len(saved["columns"])), [*saved["columns"]])
        auto = Auto.restored(saved)
        return cls([family for family in usable if family.name in auto.families], auto, [*auto.columns])

    @property
    def most_read(self) -> MostRead:
        """For unknown readers."""
        return self.auto.most_read if isinstance(self.auto, Auto) else MostRead()

    def score(self, examples: pl.DataFrame) -> Scores:
        if isinstance(self.auto, Auto):
            return self.auto.score(examples)
        return self.auto.predict(examples.select(self.columns).to_numpy())


def end_of_data(db: Connection, before: datetime = datetime.max) -> datetime | None:
    """The first whole minute by which the outcome of everything that happened `before` some time is known."""
    last = db.value("select max(due_at) from logged_facts where kind != 'shown' and occurred_at < $1", before)
    return last and next_minute(last)


def next_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0) + timedelta(minutes=1)


def train_until(scope: Scope, task: Task, cut: datetime, replay: str = "live") -> None:
    """Make everything before `cut` the scope's training period."""
    first_at = scope.value(f"select first_at from {task.view('period')}") or cut
    is_temporal = scope.value("select last_at is not null from data_period")
    scope.configure(**vars(settings_for(task.name, first_at, cut, replay, is_temporal=is_temporal)))


def current_model(warehouse: Connection, scope: Scope) -> Model:
    """The stored model for the scope's settings, fitted first if it is missing or out of date."""
    usable, notes = usable_families(warehouse, scope)
    for note in notes:
        log.info("Note: %s", note)
    inputs = digest(
        data_version(warehouse),
        str(scope.rows("from settings")),
        *(family.name for family in usable),
        *(view.version for _, view in sorted(scope.views.items())),
        *map(version, ("duckdb", "scikit-learn")),
        *(file.read_text(encoding="utf-8") for file in sorted(Path(models.__file__).parent.rglob("*.py"))),
    )
    for fingerprint, stored in warehouse.rows(
        "select fingerprint, model from stored_models where task = $1", scope.task.name
    ):
        try:
            if fingerprint == _fingerprint(inputs, stored):
                model = Model.restored(stored, scope.task, usable)
                known = {name for (name,) in scope.rows(_FEATURES, [family.view for family in model.families])}
                require(len(known.intersection(model.columns)) == len(model.columns), "columns")
                return model
        except Exception as error:  # whatever is wrong with the bytes, the cure is the same
            log.info("Note: the stored model is not one that newsrec can use (%s).", type(error).__name__)
    with step("Fitting auto", "it is stored for next time"):
        stored = json.dumps(_fit(scope, usable), separators=(",", ":")).encode()
    row = {
        "task": scope.task.name,
        "fingerprint": _fingerprint(inputs, stored),
        "fitted_at": utc_now(),
        "model": stored,
    }
    with warehouse.transaction():
        warehouse.execute("delete from stored_models where task = $1", scope.task.name)
        warehouse.append("stored_models", pl.DataFrame([row]))
    return Model.restored(stored, scope.task, usable)


def _fingerprint(inputs: str, stored: bytes) -> str:
    return digest(inputs, hashlib.sha256(stored).hexdigest())


def _before_reading(usable: list[Family]) -> list[Family]:
    return [family for family in usable if family.feature_set == "history"]


def _fit(scope: Scope, usable: list[Family]) -> dict[str, Any]:
    """The fitted model, as plain numbers and text."""
    lists = pipeline.lists(scope).filter(split="train")
    if not scope.task.is_ranking:
        from newsrec.models.raters import fit_auto

        pipeline.candidates(scope, lists)
        examples = pipeline.features(scope, _before_reading(usable))
        columns = feature_columns(examples, usable)
        return fit_auto(examples, columns).saved() | {"columns": columns}
    check_baseline(usable)
    fit_vectors(scope)
    return Auto().fit(read_training(scope, training_batch(lists, scope.task), usable, usable)).saved()
