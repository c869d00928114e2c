"""What `compare` hands to a task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from newsrec.evaluation.batches import Runner
from newsrec.evaluation.features import Family
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Settings

Estimator: TypeAlias = Any  # anything with scikit-learn's fit, and predict, predict_proba or decision_function


@dataclass(frozen=True)
class Request:
    scope: Scope
    run: RunWriter
    settings: Settings
    families: Sequence[Family]  # those that may be used: none of them leaks
    models: Sequence[str] | None  # None: the task's defaults
    feature_sets: Sequence[str] | None
    estimators: Mapping[str, Estimator]
    runner: Runner
