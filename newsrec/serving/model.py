"""A fitted model, with what serving needs beside it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import polars as pl

from newsrec.families import Family
from newsrec.models.rankers.base import Ranker, Scores
from newsrec.models.rankers.rules import MostRead
from newsrec.models.rankers.storable import STORABLE
from newsrec.models.saved import require
from newsrec.rules.options import LONGEST_LIST
from newsrec.tasks import Task

Choice: TypeAlias = Any  # a built-in model's name, or a scikit-learn-compatible estimator
AUTO = "auto"


def name_of(choice: Choice) -> str:
    return choice if isinstance(choice, str) else type(choice).__name__


def is_storable(choice: Choice, task: Task) -> bool:
    return isinstance(choice, str) and (choice in STORABLE if task.is_ranking else choice == AUTO)


class Rater(Ranker):
    """Orders stories by the rating that an estimator predicts from these columns."""

    def __init__(self, estimator: Any, columns: list[str]) -> None:
        self.estimator, self.columns = estimator, columns
        self.families = tuple(column.partition(".")[0] for column in columns)

    def score(self, examples: pl.DataFrame) -> Scores:
        return self.estimator.predict(examples.select(self.columns).to_numpy())

    def saved(self) -> dict[str, Any]:
        return self.estimator.saved() | {"columns": self.columns}


@dataclass
class Model:
    name: str
    task: str  # the one that it learnt, whose features it needs
    ranker: Ranker
    usable: list[Family]
    shortlist: int  # how many candidates its lists had
    most_read: MostRead = field(default_factory=MostRead)  # for unknown readers

    @property
    def families(self) -> list[Family]:
        """Those that it reads."""
        return [family for family in self.usable if family.name in self.ranker.families]

    @property
    def columns(self) -> list[str]:
        """The features that it has learnt from."""
        return getattr(self.ranker, "columns", [])

    def score(self, examples: pl.DataFrame) -> Scores:
        return self.ranker.score(examples)

    def saved(self) -> dict[str, Any]:
        return self.ranker.saved() | {"most_read": self.most_read.saved(), "shortlist": self.shortlist}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], name: str, task: Task, usable: list[Family]) -> Self:
        """Raises an error unless `saved` is a sound model for this task."""
        require(type(saved["shortlist"]) is int and 0 < saved["shortlist"] <= 100 * LONGEST_LIST, "shortlist")
        if task.is_ranking:
            ranker = STORABLE[name]().restore(saved)
        else:
            from newsrec.models.raters import Blend

            ranker = Rater(Blend.restored(saved, len(saved["columns"])), [*saved["columns"]])
        return cls(name, task.name, ranker, usable, saved["shortlist"], MostRead().restore(saved["most_read"]))
