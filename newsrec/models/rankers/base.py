"""What a ranker learns from, and the interface that every ranker has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsrec.tasks.base import Learning

if TYPE_CHECKING:
    from newsrec.models.reads.base import ReadsData
    from newsrec.models.slots import SlotEffects

Scores = NDArray[np.floating]


@dataclass(frozen=True)
class Training:
    examples: pl.DataFrame  # whole lists in time order, each with a positive label, and their features
    columns: Sequence[str]  # the features that a learner may use
    reads: Callable[[], "ReadsData"]  # every read known before the cut
    # The task's main metric on some of the lists, for each named way of scoring them: a value a list, in one order.
    judge: Callable[[pl.DataFrame, Mapping[str, Scores]], dict[str, Scores]]
    # Where the slot matters. The examples then have a `slot`, its `slot_effect` and a `weight`.
    slots: "SlotEffects | None" = None
    learning: Learning = field(default_factory=Learning)
    chosen: dict[str, str | None] = field(default_factory=dict, init=False)  # what one has tuned, for others

    @property
    def lists(self) -> int:
        return self.examples["group_id"].n_unique()

    def between(self, first: int, last: int, every: int = 1) -> pl.DataFrame:
        """The examples of the lists numbered from `first`, counting from 0, to just before `last`."""
        number = pl.col("group_id").rle_id()
        return self.examples.filter(number.is_between(first, last, closed="left"), number % every == 0)


class Ranker(ABC):
    # The feature families that the ranker reads. A learner adds to them, from `Training.columns`, as it is fitted.
    families: tuple[str, ...] = ()
    is_learner = False
    is_fitted_once = False  # True if nothing that happens after the cut can change its scores
    is_default = True  # False for one that is slow, and so is compared only when asked for

    def why_not(self, training: Training) -> str | None:
        """The reason that the ranker cannot run on this data, if there is one."""
        return None

    def fit(self, training: Training) -> Self:
        return self

    @abstractmethod
    def score(self, examples: pl.DataFrame) -> Scores:
        """A finite number for each example, higher where a click or read is more likely."""

    @property
    def tuned(self) -> dict[str, object]:
        """What `fit` chose, for the run's record."""
        return {}

    def saved(self) -> dict[str, Any]:
        """For a ranker in `STORABLE`: what `score` needs, as plain numbers and text."""
        return self.tuned

    def restore(self, saved: Mapping[str, Any]) -> Self:
        """Take what was `saved` in place of a fit. Raises an error unless it is sound."""
        return self


def is_clear_gain(challenger: Scores, holder: Scores) -> bool:
    """Whether one per-list metric beats another by more than one standard error of the paired difference."""
    gains = challenger - holder
    return len(gains) > 1 and bool(gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains)))
