"""Every ranker, by name."""

from collections.abc import Callable
from functools import partial

from newsrec.models.rankers.als import Als
from newsrec.models.rankers.base import Ranker
from newsrec.models.rankers.boosting import Boosting
from newsrec.models.rankers.linear import Linear
from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.rankers.storable import STORABLE
from newsrec.models.reads import READS_MODELS
from newsrec.tasks import Task

FEATURE_LEARNERS = ("linear", "boosting")  # these serve any task

RANKERS: dict[str, Callable[[], Ranker]] = {
    **STORABLE,
    "als": partial(PerReader, Als),
    **{name: partial(PerReader, model) for name, model in READS_MODELS.items()},
    "linear": Linear,
    "boosting": Boosting,
}


def models_of(task: Task) -> list[str]:
    return [name for name in RANKERS if not task.rivals or name in (*task.rivals, *FEATURE_LEARNERS)]
