"""`compare`: fit models on the training period, score the test period, and store the run."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import time
from typing import Unpack

import polars as pl

from newsrec import pipeline
from newsrec.errors import NewsrecError
from newsrec.evaluation.audit import leak_free_families
from newsrec.evaluation.cluster import runner_at
from newsrec.evaluation.ranking import compare_rankers
from newsrec.evaluation.request import Estimator, Request
from newsrec.evaluation.slices import find_columns, named_slices, slice_lists
from newsrec.evaluation.story_versions import hide_later_edits
from newsrec.names import Names, choices
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.rules.options import RuleOptions, Rules
from newsrec.tasks.schedule import Length
from newsrec.warehouse.runs import Run, record_run
from newsrec.warehouse.settings import Moment, resolve_scheduled


def compare(
    task: str | None = None,
    *,
    db: PathLike = DEFAULT_DB,
    models: Names = None,
    features: Names = None,
    test_from: Moment | None = None,
    replay: str | None = None,
    estimators: Mapping[str, Estimator] | None = None,
    cluster: str | None = None,
    by: Names = None,
    every: Length | None = None,
    at: str | time | None = None,
    timezone: str | None = None,
    **rules: Unpack[RuleOptions],
) -> Run:
    """Compare models on one task: `rating`, `click`, `topn` or `next`; by default the first that the data supports.

    `models` and `features` are names, as a list or separated by commas. `estimators` adds your own
    scikit-learn-compatible models by name; they are cloned and given the same features as `auto`.
    `cluster` is the address of a Dask scheduler, whose workers score the test lists of the ranking tasks.
    `by` names columns of the readers, log or stories, by whose values the metrics are also sliced.
    Lists of `topn` and `next` are remade `at` a time of day in `timezone`, and `every` so long from it, such as `"1h"`.
    The other keywords are an editor's rules, as for `recommend`. Every model keeps them, and a note has their cost.
    """
    editors_rules = Rules.of(rules)
    with runner_at(cluster) as runner, pipeline.opened(db) as (warehouse, scope):
        scope.materialise("task_periods")
        settings, schedule = resolve_scheduled(scope, task, test_from, replay, every, at, timezone)
        scope.configure(**vars(settings))
        pipeline.follow(scope, schedule)
        if editors_rules.summary and not scope.task.ranks_catalogue:
            raise NewsrecError(f"Rules shape the lists that newsrec makes, and the {settings.task} task makes none.")
        columns = find_columns(scope, choices(by))
        passed, notes = leak_free_families(warehouse, scope, schedule)
        usable, unverified = [f for f in passed if not f.unvouched], [f for f in passed if f.unvouched]
        notes += hide_later_edits(scope)
        chosen_models, feature_sets = choices(models) or None, choices(features) or None
        options = vars(settings) | {"models": chosen_models, "features": feature_sets}
        options["by"] = [str(column) for column in columns] or None
        options |= schedule.options if schedule else {}
        options["rules"] = editors_rules.summary or None
        with record_run(warehouse, f"compare {settings.task}", options) as run:
            for note in notes:
                run.note(note)
            if not settings.is_temporal:
                run.note("The data has no times, so it is split in file order. This test is not temporal.")
            if cluster and not scope.task.is_ranking:
                run.note("Ratings are compared in one batch, on this machine, so the cluster is not used.")
            slice_lists(scope, columns)
            request = Request(
                scope,
                run,
                settings,
                usable,
                chosen_models,
                feature_sets,
                estimators or {},
                runner,
                unverified,
                editors_rules,
                schedule,
            )
            result = run.result(_compared(request))
            return replace(result, slices=named_slices(run))


def _compared(request: Request) -> pl.DataFrame:
    if request.scope.task.is_ranking:
        return compare_rankers(request)
    from newsrec.evaluation.rating import compare_raters  # which needs scikit-learn from the start

    return compare_raters(request)
