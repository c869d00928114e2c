"""What `compare` hands to a task."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from newsrec.errors import NewsrecError, check_names
from newsrec.evaluation.batches import Runner
from newsrec.families import Family
from newsrec.rules.options import Rules
from newsrec.tasks.schedule import Schedule
from newsrec.warehouse.runs import RunWriter
from newsrec.warehouse.scope import Scope
from newsrec.warehouse.settings import Settings

Estimator: TypeAlias = Any  # anything with scikit-learn's fit, and predict, predict_proba or decision_function
EVERY_MODEL = "all"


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
    unverified: Sequence[Family] = ()  # each is tried in a second `auto`, and is in no other model
    rules: Rules = field(default_factory=Rules)
    schedule: Schedule | None = None

    def wants(self, model: str, *, is_default: bool = True) -> bool:
        return is_default if self.models is None else model in self.models or EVERY_MODEL in self.models

    def check_models(self, what: str, built_in: Collection[str]) -> None:
        """Refuse a model that is unknown, and an estimator that takes a built-in model's name."""
        if taken := set(self.estimators) & set(built_in):
            raise NewsrecError(f"An estimator cannot be named '{min(taken)}': that is a built-in model.")
        check_names(what, self.models or [], [*built_in, EVERY_MODEL, *map(str.lower, self.estimators)])
