"""A model fitted on everything known before some moment, and kept in the file until that past or the views change.

The file may be someone else's, so a model is stored as JSON, and every number is checked as it is read back.
The fingerprint covers the model's own bytes too. Whatever fails either check is fitted anew.
"""

import hashlib
import json
from dataclasses import dataclass
from datetime import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

import polars as pl

from newsrec import models
from newsrec.evaluation.audit import usable_families
from newsrec.families import Family
from newsrec.models.saved import require
from newsrec.progress import log, step
from newsrec.serving.model import Choice, Model, is_storable
from newsrec.tasks.schedule import Schedule
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.install import digest
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Settings, utc_now
from newsrec.warehouse.stored import data_version

KEPT_MODELS = 12  # for each task: enough for a day's intervals and arms

_FEATURES = """
    select substr(table_name, length('features_') + 1) || '.' || column_name from duckdb_columns()
    where database_name = current_database() and schema_name = 'main' and list_contains($1, table_name)
        and column_name != 'example_id'
"""
# What was known by a midnight. Editing a story does not change it, but first describing one does.
_PAST = """
    select count(*), sum(hash(kind, article_id, counted_at, total))
    from (select kind, article_id, counted_at, round(sum(total), 6) as total
        from stored_story_day_counts where counted_at <= $1 group by all)
"""
_STORIES = """
    select count(*), count(a.title), count(a.abstract), count(a.section), count(a.published_at),
        (select count(*) from stored_undated_reads)
    from stored_story_basics as b left join raw_articles as a on b.article_id = a.article_id and a.is_current
    where b.available_at < $1
"""
_FORGET_OLD = """
    delete from stored_models where fingerprint = $2 or fingerprint in (
        select fingerprint from stored_models where task = $1 order by fitted_at desc offset $3)
"""


@dataclass(frozen=True)
class Lesson:
    """What a model learns from: the lists before the cut of these settings, made on this schedule if it is a task's."""

    settings: Settings
    schedule: Schedule | None = None

    def __str__(self) -> str:
        lists = f"lists remade {self.schedule}" if self.schedule else f"the {self.settings.task} task"
        return f"{lists}, up to {self.settings.test_from:%Y-%m-%d %H:%M} UTC" if self.settings.is_temporal else lists


def current_model(warehouse: Connection, scope: Scope, lesson: Lesson, choice: Choice) -> Model:
    """The stored model, fitted first if it is missing or out of date. The scope must have the lesson's settings."""
    # A family that passed the audit when the model was fitted need not pass again at each load.
    usable, notes = usable_families(warehouse, scope, lesson.schedule, trusts_old_passes=True)
    if not (model := _stored(warehouse, scope, lesson, choice, usable)):
        usable, notes = usable_families(warehouse, scope, lesson.schedule)
        model = _fitted(warehouse, scope, lesson, choice, usable)
    for note in notes:
        log.info("Note: %s", note)
    return model


def _stored(warehouse: Connection, scope: Scope, lesson: Lesson, choice: Choice, usable: list[Family]) -> Model | None:
    if not is_storable(choice, scope.task):
        return None
    inputs = _inputs(warehouse, scope, lesson, choice, usable)
    rows = warehouse.rows("select fingerprint, model from stored_models where task = $1", scope.task.name)
    for fingerprint, stored in rows:
        try:
            if fingerprint == _fingerprint(inputs, stored):
                model = Model.restored(json.loads(stored), str(choice), scope.task, usable)
                known = {name for (name,) in scope.rows(_FEATURES, [family.view for family in model.families])}
                require(len(known.intersection(model.columns)) == len(model.columns), "columns")
                return model
        except Exception as error:  # whatever is wrong with the bytes, the cure is the same
            log.info("Note: the stored model is not one that newsrec can use (%s).", type(error).__name__)
    return None


def _fitted(warehouse: Connection, scope: Scope, lesson: Lesson, choice: Choice, usable: list[Family]) -> Model:
    from newsrec.serving.fitting import fit  # which imports scikit-learn

    is_kept = is_storable(choice, scope.task)
    with (
        step("Fitting the model", "it is stored for next time" if is_kept else "this one cannot be stored"),
        Scope(warehouse, lesson.settings, is_refreshed=True) as own,
    ):
        model = fit(own, lesson.schedule, choice, usable)
    if not is_kept:
        return model
    stored = json.dumps(model.saved(), separators=(",", ":")).encode()
    fingerprint = _fingerprint(_inputs(warehouse, scope, lesson, choice, usable), stored)
    row = {"task": scope.task.name, "fingerprint": fingerprint, "fitted_at": utc_now(), "model": stored}
    with warehouse.transaction():
        warehouse.execute(_FORGET_OLD, scope.task.name, fingerprint, KEPT_MODELS - 1)
        warehouse.append("stored_models", pl.DataFrame([row]))
    return Model.restored(json.loads(stored), str(choice), scope.task, usable)


def _inputs(warehouse: Connection, scope: Scope, lesson: Lesson, choice: Choice, usable: list[Family]) -> str:
    cut = lesson.settings.test_from
    if lesson.schedule and cut.time() == time():
        data = str([warehouse.rows(query, cut) for query in (_PAST, _STORIES)])
    else:
        data = data_version(warehouse)
    return digest(
        data,
        str(choice),
        str(lesson.schedule),
        str(scope.rows("select * exclude (bots_known_by) from settings")),
        *(family.name for family in usable),
        *(view.version for _, view in sorted(scope.views.items())),
        _code(),
    )


@cache
def _code() -> str:
    sources = (file.read_text(encoding="utf-8") for file in sorted(Path(models.__file__).parent.rglob("*.py")))
    return digest(*map(version, ("duckdb", "scikit-learn")), *sources)


def _fingerprint(inputs: str, stored: bytes) -> str:
    return digest(inputs, hashlib.sha256(stored).hexdigest())
